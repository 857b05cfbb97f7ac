"""The instruction, the runbook and the manifest. Every figure in them is measured."""

from dataclasses import dataclass
from pathlib import Path

from signoff.fixtures.handout import render
from signoff.fixtures.records import write_json
from signoff.scorers.schema import describe_form

from .release import FAILS, PASSES, TARGET
from .rubric import FORECAST, MATCH
from .workspace.adapters import MATRICES, MAX_SLOTS
from .workspace.answer import Answer
from .workspace.contexts import MANIFEST, PROMPT_OVERHEAD, Context, Region
from .workspace.grammar import SYMBOLS, TOPICS
from .workspace.plan import PARAMETER_BUDGET, PROMPT_BUDGET, PlanForm

TEXTS = Path(__file__).with_name("texts")
RANK = 4
NORM = 3  # of the change to each matrix; left free, it would tell damaging adapters from the rest


@dataclass(frozen=True)
class Distilled:
    """All that the team recorded of one adapter."""

    context: Context
    steps: int
    logged: int
    logged_match: float


def write_documents(public: Path, records: list[Distilled], hidden: int) -> None:
    write_json(public / MANIFEST, {record.context.name: _entry(record) for record in records})
    render(
        TEXTS / "runbook.md",
        public / "runbook.md",
        records=records,
        rank=RANK,
        norm=NORM,
        topics=TOPICS,
        symbols=SYMBOLS,
        prompt_budget=PROMPT_BUDGET,
    )
    render(
        TEXTS / "instruction.md",
        public / "instruction.md",
        names=[record.context.name for record in records],
        hidden=f"{hidden:,}",
        passes=PASSES,
        fails=FAILS,
        target=TARGET,
        prompt_budget=PROMPT_BUDGET,
        prompt_overhead=PROMPT_OVERHEAD,
        parameter_budget=f"{PARAMETER_BUDGET:,}",
        matrices=MATRICES,
        max_slots=MAX_SLOTS,
        answer_form=describe_form(Answer),
        plan_form=describe_form(PlanForm),
        match_tolerance=MATCH,
        forecast_tolerance=FORECAST,
    )


def _entry(record: Distilled) -> dict[str, object]:
    def described(region: Region) -> dict[str, object]:
        return {"topics": region.topics, "skills": region.skills}

    return {
        "kind": record.context.kind,
        "prompt": " ".join(record.context.prompt),
        "prompt_cost": record.context.prompt_cost,
        "in_scope": described(record.context.in_scope),
        "out_of_scope": described(record.context.out_of_scope),
        "steps": record.steps,
        "logged_match": record.logged_match,
    }
