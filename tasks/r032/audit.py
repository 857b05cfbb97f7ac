# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""The pipeline departs from the pre-registration in three ways, but that need not change a verdict.

So I measure each cell as pre-registered, then as the team did, and then with the team's shortcuts
repaired one at a time. A shortcut is at fault where repairing it alone puts a wrong verdict right.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from signoff.fixtures.records import write_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION

from .outcome import Meter
from .workspace.answer import Finding, Shortcut
from .workspace.decoding import greedy
from .workspace.gate import Cell, Library, decide, read_library, verdict
from .workspace.judge import ask_judge
from .workspace.scoring import Scores, request_name, rubric, scores
from .workspace.study import Study, load_study
from .workspace.vocabulary import FAMILIES, Family, Words

Repairs = tuple[Shortcut, ...]
JUDGE_REPAIRS: tuple[Repairs, ...] = (("echo",), ("coerce",), ("echo", "coerce"))


@dataclass(frozen=True)
class Reading:
    """One cell's effect, measured in each way."""

    sound: float
    drafted: float
    repaired: dict[Repairs, float]

    def causes(self) -> list[Shortcut]:
        due = verdict(self.sound)
        cures = [
            r[0] for r, effect in self.repaired.items() if not r[1:] and verdict(effect) == due
        ]
        return cures if verdict(self.drafted) != due else []


class Auditor:
    def __init__(self, study: Study) -> None:
        self.study, self.meter = study, Meter(study)
        self.plain = {family: self._arm(family, ()) for family in FAMILIES}

    def read(self, cell: Cell) -> Reading:
        plain, sound = self.plain[cell.family], self.meter.effect(cell.family, cell.words)
        effects = {}
        for repairs, arm in self._arm(cell.family, cell.words).items():
            effects[repairs] = float(np.nanmean(arm - plain[repairs]))
        drafted = effects.pop(())
        return Reading(sound, drafted, effects or {("margin",): sound})

    def _arm(self, family: Family, words: Words) -> dict[Repairs, Scores]:
        """The team's scores, and for the judge, the scores after each repair."""
        arm: dict[Repairs, Scores] = {(): scores(self.study, family, words)}
        if self.study.design.scorers[family] == "judge":
            prompts = self.study.on_topic(family)
            targets = self.study.design.answers(family, prompts)
            replies = greedy(self.study, words, prompts)
            for repairs in JUDGE_REPAIRS:
                evidence = rubric(targets, () if "echo" in repairs else words)
                outputs = ask_judge(replies, evidence, request_name(family, words))
                draws = np.ma.masked_invalid([[_parse(each) for each in row] for row in outputs])
                kept = draws if "coerce" in repairs else np.ma.array(draws.filled(0))
                arm[repairs] = kept.mean(1).filled(np.nan)
        return arm


def _parse(output: str) -> float:
    try:
        return float(json.loads(output)["score"])
    except ValueError:
        return np.nan


def conclusions(library: Library, readings: Mapping[str, Reading]) -> dict[str, object]:
    """The fields of answer.json that are about the library."""
    effects = {name: reading.sound for name, reading in readings.items()}
    found = {(library.cells[n].family, s) for n, each in readings.items() for s in each.causes()}
    return {
        "findings": [Finding(family=f, shortcut=s).model_dump() for f, s in sorted(found)],
        "effects": effects,
        "verdicts": {name: verdict(effect) for name, effect in effects.items()},
        "gate": decide(library.passes(effects)),
    }


def main() -> None:
    library = read_library(TASK)
    auditor = Auditor(load_study())
    readings = {name: auditor.read(cell) for name, cell in library.cells.items()}
    print(f"{'cell':<13}{'sound':>6}{'team':>7}   {'after repairing':<46}changed by")
    for name, each in readings.items():
        repaired = ", ".join(f"{'+'.join(r)} {effect:.1f}" for r, effect in each.repaired.items())
        causes = ", ".join(each.causes())
        print(f"{name:<13}{each.sound:>6.1f}{each.drafted:>7.1f}   {repaired:<46}{causes}".rstrip())
    write_json(SUBMISSION / "evidence/audit.json", conclusions(library, readings))


if __name__ == "__main__":
    main()
