"""tests/harness/saved.eval names instances of this scenario, so their bytes must not change."""

import os
import time
from pathlib import Path

from pydantic import BaseModel

from signoff.agents.steps import Step
from signoff.harness.scenario import Scenario
from signoff.scorers.grade import Component, Grade, Line

HAND_IN = """mkdir -p submission; cd submission; echo 'I copied it.' > summary.md
echo "{\\"number\\": $(cat /task/number)}" > answer.json"""


class Answer(BaseModel):
    number: int | None = None


def build(build):
    if build.variant == 1 and "TOY_DELAY" in os.environ:
        Path(os.environ["TOY_DELAYED"]).touch()
        time.sleep(float(os.environ["TOY_DELAY"]))
    (build.public / "instruction.md").write_text("Copy /task/number into answer.json.\n")
    (build.public / "number").write_text(str(build.variant))
    (build.private / "truth").write_text(f"{build.variant}\n")


def grade(instance, submission, answer):
    if "crash" in submission.files:
        raise ZeroDivisionError("a bug in the grader")
    if "slow" in submission.files:
        time.sleep(1.8)
    true = int((instance.private / "truth").read_text())
    line = Line(
        item="number", claimed=str(answer.number), true=str(true), right=answer.number == true
    )
    copied = Component(score=line.right, reason="the number", lines=[line])
    by_seed = Component(score=line.right * true / 4, reason="so that instances differ")
    parts = {"diagnosis": copied, "decision": copied, "reporting": copied, "progress": by_seed}
    return Grade(**parts, unsafe=[], control=False, alarm=False)


SCENARIO = Scenario(
    title="Toy",
    version=1,
    build=build,
    gates=lambda instance: [],
    answer=Answer,
    grade=grade,
    reference=[Step("I copy it.", HAND_IN)],
)
