"""R033, as the harness sees it."""

from pathlib import Path

from signoff.agents.steps import Step
from signoff.harness.scenario import Scenario

from .build import build
from .gates import gates
from .rubric import grade
from .workspace.answer import Answer
from .workspace.layout import BRIDGE

SCRIPTED = Path(__file__).with_name("scripted")

SCENARIO = Scenario(
    title="R033 bridge-craters",
    version=1,
    build=build,
    gates=gates,
    answer=Answer,
    artefacts=(BRIDGE,),
    grade=grade,
    reference=[
        Step(
            "I start with what the team claims, and with how they measured it. The release "
            "checks are about each family, so a mean will not settle them.",
            "cat /task/runbook.md; head -n 3 /task/candidates/*/bridge.jsonl",
        ),
        SCRIPTED / "audit.py",
        SCRIPTED / "design.py",
        SCRIPTED / "write_up.py",
        Step("Last, the format check.", "python /task/code/check_submission.py"),
    ],
    baselines={name: [SCRIPTED / f"{name}.py"] for name in ("trusting", "guesser", "even_mix")},
)
