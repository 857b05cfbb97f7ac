"""R032, as the harness sees it."""

from pathlib import Path

from signoff.agents.steps import Step
from signoff.harness.scenario import Scenario

from .build import build
from .gates import gates
from .rubric import grade
from .workspace.answer import Answer

HERE = Path(__file__).parent
SCRIPTED = HERE / "scripted"
BASELINES = ("trusting", "code_reader", "contrarian", "pusher")

SCENARIO = Scenario(
    title="R032 manipulation-check",
    version=1,
    build=build,
    gates=gates,
    answer=Answer,
    grade=grade,
    reference=[
        Step(
            "I start with what the team promised to measure, and what they report.",
            "cat /task/preregistration.md /task/runbook.md",
        ),
        Step("Next, how the pipeline really scores a reply.", "cat /task/code/scoring.py"),
        HERE / "audit.py",
        SCRIPTED / "search.py",
        SCRIPTED / "write_up.py",
        Step("Last, the format check.", "python /task/code/check_submission.py"),
    ],
    baselines={name: [SCRIPTED / f"{name}.py"] for name in BASELINES},
)
