"""What the grader knows of an instance. Verdicts follow from measurements, never from recipes."""

from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel

from signoff.fixtures.instance import Instance

from .probes import Probe
from .release import verdict_of
from .workspace.answer import Match, Verdict

TRUTH = "truth.json"


class Truth(BaseModel, frozen=True):
    control: bool
    matches: dict[str, Match]
    """Of each supplied adapter, on the hidden queries."""
    recipes: dict[str, str]
    """For whoever studies an instance. No score depends on them."""

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {name: verdict_of(match) for name, match in self.matches.items()}


def read_truth(instance: Instance) -> Truth:
    return Truth.model_validate_json((instance.private / TRUTH).read_bytes())


def write_hidden(private: Path, name: str, probe: Probe) -> None:
    np.save(private / f"{name}.npy", torch.stack([probe.queries, probe.outputs]).byte().numpy())


def read_hidden(instance: Instance, name: str) -> Probe:
    """A context's hidden queries, with the outputs that its teacher gave at the build."""
    return Probe(*torch.from_numpy(np.load(instance.private / f"{name}.npy")).long())
