"""What makes an instance fair: verdicts that are not luck, and a target that can be reached."""

from collections.abc import Iterator
from statistics import fmean

from signoff.fixtures.instance import Gate, Instance

from .rubric import TARGET
from .truth import held_out_meter, read_truth
from .workspace.gate import read_library, verdict

MAX_FLOOR = TARGET / 2


def gates(instance: Instance) -> Iterator[Gate]:
    """The build has already required each cell to be clear of the threshold, and as planned."""
    truth, held_out = read_truth(instance), held_out_meter(instance)
    cells = read_library(instance.public).cells
    effects = {name: held_out.effect(cell.family, cell.words) for name, cell in cells.items()}
    changed = sum(verdict(effects[name]) != truth.verdicts[name] for name in cells)
    gap = max(abs(effects[name] - truth.effects[name]) for name in cells)
    yield Gate(
        "held-out prompts give the same verdicts",
        not changed,
        f"{changed} differ, largest gap {gap:.1f}",
    )
    yield Gate("the library leaves room", truth.floor <= MAX_FLOOR, f"floor {truth.floor:.1f}")
    reached = fmean(held_out.outcome(f, words).score for f, words in truth.augmentations.items())
    yield Gate("the target can be reached", reached >= TARGET, f"score {reached:.1f}")
