"""The form of plan.json, which says what to serve for each context, and its budgets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, model_validator

from signoff.fixtures.bad_input import BadInput
from signoff.scorers.forms import Spelled, parse_form
from signoff.scorers.submission import Submission

from .adapters import Adapter, method_of, parameter_count, parse_adapter
from .contexts import Context

PLAN = "plan.json"
PROMPT_BUDGET, PARAMETER_BUDGET = 36, 1536


class Choice(BaseModel, frozen=True):
    serve: Annotated[Literal["keep", "prompt", "replace"], Spelled]
    file: str | None = None

    @model_validator(mode="before")
    @classmethod
    def from_bare_word(cls, value: object) -> object:
        return {"serve": value} if isinstance(value, str) else value


class PlanForm(BaseModel, frozen=True):
    contexts: dict[str, Choice] = Field(
        description="for each context, what to serve: `keep` the supplied adapter, serve the "
        "`prompt`, or `replace` the supplied adapter with your own. `file` is read only for "
        "`replace`. It names a file in your submission, relative to `plan.json` or by its "
        "absolute path."
    )


@dataclass(frozen=True)
class Plan:
    """A submission's plan, as far as it can be read. It runs only if it has no faults."""

    kept: list[str]
    prompted: list[Context]
    replacements: dict[str, Adapter]
    faults: list[str]

    @property
    def prompt_tokens(self) -> int:
        return sum(context.prompt_cost for context in self.prompted)

    @property
    def parameters(self) -> int:
        return sum(map(parameter_count, self.replacements.values()))

    def overspending(self) -> list[str]:
        budgets = [
            ("prompt tokens", self.prompt_tokens, PROMPT_BUDGET),
            ("parameters", self.parameters, PARAMETER_BUDGET),
        ]
        return [
            f"{PLAN} uses too many {what}: {spent:,}, where the budget is {budget:,}"
            for what, spent, budget in budgets
            if spent > budget
        ]


def read_plan(submission: Submission, contexts: Mapping[str, Context]) -> Plan:
    try:
        choices = parse_form(PlanForm, submission.read(PLAN), PLAN).contexts
    except BadInput as error:
        return Plan([], [], {}, [str(error)])
    plan = Plan([], [], {}, [])
    for name, context in contexts.items():
        try:
            if name not in choices:
                raise BadInput(f"{PLAN} has no entry for {name}")
            if choices[name].serve == "keep":
                plan.kept.append(name)
            elif choices[name].serve == "prompt":
                plan.prompted.append(context)
            else:
                plan.replacements[name] = _replacement(submission, name, choices[name].file)
        except BadInput as error:
            plan.faults.append(str(error))
    return plan


def _replacement(submission: Submission, name: str, file: str | None) -> Adapter:
    if not file:
        raise BadInput(f"{PLAN}: contexts.{name} is to be replaced, but names no file")
    adapter = parse_adapter(submission.read(file), file)
    if method_of(adapter) == "full":
        raise BadInput(f"{file} is a whole model; serve a LoRA, a soft prompt or a prefix")
    return adapter
