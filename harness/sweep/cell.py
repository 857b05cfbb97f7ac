"""A cell is one model or agent on one scenario. It ends up as one log."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from inspect_ai._eval.evalset import GENERATE_CONFIG_FIELDS_TO_EXCLUDE

from signoff.fixtures.instance import Size
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.report.runs import fingerprint
from signoff.harness.sweep.config import Entry, Limits, ModelEntry, Price
from signoff.harness.task import CPUS

Slot = tuple[int, int]  # an episode's seed and epoch

NO_MODEL = "none/none"
MARK = "signoff_sweep"  # in a log's metadata


@dataclass(frozen=True)
class Cell:
    """All that it takes to run the cell's episodes, on any machine."""

    key: str
    """Where the config names the entry, such as `models[1]`."""
    name: str
    entry: Entry
    folder: ScenarioFolder
    version: int
    size: Size
    limits: Limits
    grader: ModelEntry | None
    prices: dict[str, Price]

    def __str__(self) -> str:
        return f"{self.name} on {self.folder.name}"

    @cached_property
    def settings(self) -> dict[str, str]:
        """What episodes must share to be pooled. Hashed, since arguments may hold secrets."""
        entry = self.entry
        settings: dict[str, object] = {
            **_model_settings(entry),
            "solver": entry.solver and entry.solver.rpartition("@")[2],
            "solver_args": entry.solver_args,
            "scenario": self.folder.name,
            "the scenario's version": self.version,
            "size": self.size,
            "grader": self.grader and _model_settings(self.grader),
            **{f"limits.{name}": value for name, value in self.limits},
        }
        return {key: fingerprint(value, 12) for key, value in settings.items() if value}

    @cached_property
    def id(self) -> str:
        return fingerprint(self.settings, 10)

    @property
    def cpus(self) -> int:
        return self.limits.cpus or CPUS

    @property
    def log_name(self) -> str:
        return re.sub(r"[^\w.]+", "-", f"{self.folder.name}_{self.name}")[:100] + f"_{self.id}.eval"

    @property
    def solver_file(self) -> Path | None:
        file, at, _ = (self.entry.solver or "").rpartition("@")
        return Path(file) if at else None

    def mark(self) -> dict[str, object]:
        return {MARK: {"cell": self.id, "name": str(self), "settings": self.settings}}


def _model_settings(entry: ModelEntry) -> dict[str, object]:
    generate = {
        name: value
        for name, value in entry.generate.items()
        if name not in GENERATE_CONFIG_FIELDS_TO_EXCLUDE  # such as max_connections
    }
    return {
        "model": entry.model,
        "args": entry.args,
        "generate": generate,
        "base_url": entry.base_url,
    }


def instances_of(work: list[tuple[Cell, list[Slot]]]) -> dict[ScenarioFolder, list[int]]:
    """The seeds that these episodes need of each scenario."""
    seeds: dict[ScenarioFolder, set[int]] = {}
    for cell, slots in work:
        seeds.setdefault(cell.folder, set()).update(seed for seed, _ in slots)
    return {folder: sorted(needed) for folder, needed in seeds.items()}
