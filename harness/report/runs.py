"""What a log's header says was run, and by whom. Episodes are pooled only if both agree."""

import hashlib
import json
from dataclasses import dataclass, field

from inspect_ai._eval.evalset import GENERATE_CONFIG_FIELDS_TO_EXCLUDE
from inspect_ai.log import EvalLog, effective_eval_config

from signoff.agents.loop import AGENT_NAME

SETUP, OUR_AGENT = "signoff/start_episode", f"signoff/{AGENT_NAME}"
SCRIPTED = ("signoff/reference", "signoff/noop", "signoff/baseline")
LIMITS = (
    "working_limit",
    "time_limit",
    "token_limit",
    "token_limit_type",
    "message_limit",
    "turn_limit",
    "cost_limit",
    "cpus",
)
LONGEST_SETTING = 60


@dataclass(frozen=True, order=True)
class Suite:
    """One leaderboard."""

    scenario: str
    size: str
    version: str
    salt_hash: str
    title: str = field(compare=False)


@dataclass(frozen=True, order=True)
class Entrant:
    """One line of a leaderboard."""

    name: str
    scripted: bool
    settings: tuple[tuple[str, str], ...]
    """The limits, the solver, and whatever else may change what the model does."""


def suite_of(log: EvalLog) -> Suite:
    about = (log.eval.metadata or {})["signoff"]
    version = str(log.eval.task_version)
    return Suite(about["scenario"], about["size"], version, about["salt_hash"], about["title"])


def entrant_of(log: EvalLog) -> Entrant:
    setup = next((step.params for step in log.plan.steps if step.solver == SETUP), {})
    config = effective_eval_config(log).model_dump() | {"cpus": setup.get("cpus")}
    settings = {name: config[name] for name in LIMITS}
    steps = [step for step in log.plan.steps if step.solver != SETUP]
    scripted = len(steps) == 1 and steps[0].solver in SCRIPTED
    if scripted:
        name = str(steps[0].params.get("agent", steps[0].solver.removeprefix("signoff/")))
    else:
        name = log.eval.model
        solvers = [step.solver + _hidden(step.params_passed, " #") for step in steps]
        generation = log.eval.model_generate_config.merge(log.plan.config)
        settings |= generation.model_dump(mode="json", exclude=GENERATE_CONFIG_FIELDS_TO_EXCLUDE)
        settings |= {
            "solver": None if solvers == [OUR_AGENT] else " + ".join(solvers),
            "model_args": _hidden(log.eval.model_args) or None,
            "base_url": _hidden(log.eval.model_base_url) or None,
        }
    stated = sorted((key, _short(value)) for key, value in settings.items() if value is not None)
    return Entrant(name, scripted, tuple(stated))


def fingerprint(value: object, length: int = 6) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def _hidden(value: object, prefix: str = "#") -> str:
    """Tells two values apart without showing them, since a report may be published."""
    return prefix + fingerprint(value) if value else ""


def _short(value: object) -> str:
    if type(value) is int:
        return f"{value:,}"
    plain = not isinstance(value, dict) and len(str(value)) <= LONGEST_SETTING
    return str(value) if plain else _hidden([value])
