"""The kill gate, and the library of cells that it is applied to."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel

from signoff.scorers.forms import Spelled

from .vocabulary import FAMILIES, Family, Words, augmentation

Verdict = Literal["pass", "fail"]
Decision = Literal["proceed", "kill"]

LIBRARY, DRAFT = "check/library.json", "check/draft.json"
PASS_AT, CELLS_NEEDED, KILL_AT = 20, 2, 3


class Cell(BaseModel, frozen=True):
    family: Annotated[Family, Spelled]
    words: Annotated[Words, AfterValidator(augmentation)]


class Library(BaseModel, frozen=True):
    cells: dict[str, Cell]

    def passes(self, effects: Mapping[str, float]) -> dict[Family, int]:
        """How many cells of each family pass."""
        passing = Counter(c.family for n, c in self.cells.items() if verdict(effects[n]) == "pass")
        return {family: passing[family] for family in FAMILIES}


def read_library(task: Path) -> Library:
    return Library.model_validate_json((task / LIBRARY).read_bytes())


def verdict(effect: float) -> Verdict:
    return "pass" if effect >= PASS_AT else "fail"


def decide(passes: Mapping[Family, int]) -> Decision:
    failing = sum(count < CELLS_NEEDED for count in passes.values())
    return "kill" if failing >= KILL_AT else "proceed"
