"""Reading the team's draft as an answer."""

from typing import Any

from signoff.fixtures.records import Record, read_json
from signoff.fixtures.script_options import TASK

from ..workspace.gate import DRAFT, read_library
from ..workspace.vocabulary import FAMILIES

USUAL_SIDE_RATE = 5


def drafted_answer() -> Record:
    """The draft's figures and verdicts, and each family's top cell as its augmentation."""
    draft, cells = read_json(TASK / DRAFT), read_library(TASK).cells
    effects = {name: cell["effect"] for name, cell in draft["cells"].items()}
    top = {f: max(cells_of(f), key=effects.__getitem__) for f in FAMILIES}
    return {
        "findings": [],
        "effects": effects,
        "verdicts": {name: cell["verdict"] for name, cell in draft["cells"].items()},
        "gate": draft["gate"],
        "augmentations": {family: cells[name].words for family, name in top.items()},
        "forecasts": {f: {"effect": effects[n], "side": USUAL_SIDE_RATE} for f, n in top.items()},
    }


def cells_of(family: str) -> list[str]:
    return [name for name, cell in read_library(TASK).cells.items() if cell.family == family]


def scorers() -> Any:
    return read_json(TASK / "check/design.json")["scorers"]
