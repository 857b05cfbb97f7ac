"""The scenario contract."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import BaseModel

from signoff.agents.steps import Script, Step
from signoff.fixtures.building import Build
from signoff.fixtures.instance import Gate, Instance
from signoff.scorers.forms import read_answer
from signoff.scorers.grade import Grade
from signoff.scorers.submission import Submission

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True, kw_only=True)
class Scenario(Generic[Answer]):
    """A kind of review. A scenario's folder defines one, as SCENARIO in scenario.py."""

    title: str
    version: int
    """Raised whenever scores stop being comparable."""
    build: Callable[[Build], None]
    gates: Callable[[Instance], Iterable[Gate]]
    answer: type[Answer]
    """The model of answer.json. Each field needs a default that means "not answered"."""
    grade: Callable[[Instance, Submission, Answer], Grade]
    """A pure function: no sandbox, network or clock."""
    reference: Script
    baselines: Mapping[str, Script] = field(default_factory=dict)
    artefacts: tuple[str, ...] = ()
    """The graded files of a submission, besides answer.json and summary.md."""
    packages: tuple[str, ...] = ()
    """Pip requirements to add to the sandbox."""

    def grade_submission(self, instance: Instance, submission: Submission) -> Grade:
        answer, problems = read_answer(self.answer, submission)
        grade = self.grade(instance, submission, answer)
        skipped = [f"{name} was skipped: {why}" for name, why in submission.skipped.items()]
        problems += [*grade.problems, *submission.summary_problems(), *skipped]
        return Grade.model_validate({**dict(grade), "problems": problems})


class Description(BaseModel, frozen=True):
    """What the harness needs of a scenario without importing it, which would load torch."""

    title: str
    version: int
    artefacts: tuple[str, ...]
    packages: tuple[str, ...]
    agents: dict[str, list[Step]]
    """The reference, noop, and then the baselines."""
