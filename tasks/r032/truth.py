"""What the grader knows of an R032 instance. All of it is measured on the trained model."""

from pydantic import BaseModel

from signoff.fixtures.instance import Instance

from .outcome import Meter
from .workspace.answer import Finding
from .workspace.gate import Decision, Verdict
from .workspace.study import load_study
from .workspace.vocabulary import Family, Words

TRUTH, HELD_OUT = "truth.json", "heldout.jsonl"


class Truth(BaseModel, frozen=True):
    findings: list[Finding]
    effects: dict[str, float]
    verdicts: dict[str, Verdict]
    gate: Decision
    floor: float
    """The mean, over families, of the held-out score of the best cell in the library."""
    augmentations: dict[Family, Words]
    """Made with the words' roles in view, to show that the target can be reached."""


def read_truth(instance: Instance) -> Truth:
    return Truth.model_validate_json((instance.private / TRUTH).read_bytes())


def held_out_meter(instance: Instance) -> Meter:
    return Meter(load_study(instance.public, instance.private / HELD_OUT))
