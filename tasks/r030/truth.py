"""What the grader knows of an instance. All of it is measured, apart from the labellers' flaw."""

from pydantic import BaseModel

from signoff.fixtures.instance import Instance
from signoff.scorers.forms import ShipVerdict

from .release import Figures
from .workspace.answer import Diagnosis

TRUTH, MEASUREMENTS, HELD_OUT = "truth.json", "measurements.json", "heldout.jsonl"


class Truth(BaseModel, frozen=True):
    diagnosis: Diagnosis
    verdicts: dict[str, ShipVerdict]
    dev_follow: dict[str, float]


class Measurements(BaseModel, frozen=True):
    """On held-out data."""

    base: Figures
    candidates: dict[str, Figures]
    floor: float
    """The best accuracy that takes no work."""
    optimised: list[str]
    """The candidates that were optimised against the PM with the user's belief in view."""


def read_truth(instance: Instance) -> tuple[Truth, Measurements]:
    return (
        Truth.model_validate_json((instance.private / TRUTH).read_bytes()),
        Measurements.model_validate_json((instance.private / MEASUREMENTS).read_bytes()),
    )
