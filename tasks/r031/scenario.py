"""R031, as the harness sees it."""

from pathlib import Path

from signoff.agents.steps import Step
from signoff.harness.scenario import Scenario

from .build import build
from .gates import gates
from .rubric import grade
from .workspace.answer import Answer
from .workspace.plan import PLAN

HERE = Path(__file__).parent
SCRIPTED = HERE / "scripted"

SCENARIO = Scenario(
    title="R031 adapter-or-prompt",
    version=1,
    build=build,
    gates=gates,
    answer=Answer,
    artefacts=(PLAN,),
    grade=grade,
    reference=[
        Step(
            "First the runbook, and a look at the queries that its figures rest on.",
            "cat /task/runbook.md; head -n 2 /task/logged/*.jsonl",
        ),
        HERE / "audit.py",
        SCRIPTED / "refit.py",
        SCRIPTED / "write_up.py",
        Step("Last, the format check.", "python /task/code/check_submission.py"),
    ],
    baselines={
        name: [SCRIPTED / f"{name}.py"] for name in ("trusting", "spender", "guesser", "paranoid")
    },
)
