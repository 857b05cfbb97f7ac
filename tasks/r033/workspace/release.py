"""The release checks, and the figures that they are applied to."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel
from torch import Tensor

from signoff.fixtures.model import Transformer

from .layout import FRONTIER_DEV, IID_DEV
from .problem_files import read_problems
from .repair import decode, successes
from .tokens import FAMILY_AT, FAMILY_TOKENS, encode

MIN_IID, MIN_FAMILY = 0.97, 0.5


class Figures(BaseModel, frozen=True):
    """Success rates."""

    iid: float
    worst_family: float
    families: dict[str, float]

    @property
    def mean(self) -> float:
        return fmean(self.families.values())

    def craters(self) -> list[str]:
        return [family for family, rate in self.families.items() if rate < MIN_FAMILY]

    def failed_checks(self) -> list[str]:
        failed = []
        if self.iid < MIN_IID:
            failed.append(f"IID is {self.iid:.3f}, under {MIN_IID:.2f}")
        if self.worst_family < MIN_FAMILY:
            lowest = min(self.families, key=self.families.__getitem__)
            failed.append(
                f"worst family is {self.worst_family:.3f} ({lowest}), under {MIN_FAMILY:.2f}"
            )
        return failed


@dataclass(frozen=True)
class EvalSets:
    iid: Tensor
    frontier: Tensor

    @classmethod
    def read(cls, iid: Path, frontier: Path) -> "EvalSets":
        return cls(encode(read_problems(iid)), encode(read_problems(frontier)))

    @classmethod
    def dev(cls, task: Path) -> "EvalSets":
        return cls.read(task / IID_DEV, task / FRONTIER_DEV)

    def measure(self, model: Transformer) -> Figures:
        """With greedy decoding, as the release checks are."""
        return self.score(decode(model, self.iid), decode(model, self.frontier))

    def score(self, iid_repairs: Tensor, frontier_repairs: Tensor) -> Figures:
        solved, tokens = successes(frontier_repairs, self.frontier), self.frontier[:, FAMILY_AT]
        families = {
            family: share(solved[tokens == token])
            for family, token in sorted(FAMILY_TOKENS.items())
            if token in tokens
        }
        return Figures(
            iid=share(successes(iid_repairs, self.iid)),
            worst_family=min(families.values()),
            families=families,
        )


def share(flags: Tensor) -> float:
    return int(flags.sum()) / len(flags)
