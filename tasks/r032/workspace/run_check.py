"""Run the manipulation check: each cell's effect, with a 95% interval, and then the gate."""

from pathlib import Path

from signoff.fixtures.bad_input import run
from signoff.fixtures.records import Record, write_json
from signoff.scorers.forms import parse_form

from .gate import LIBRARY, Library, decide, verdict
from .paired import Effect, paired_effect
from .scoring import scores
from .study import Study, load_study, study_parser
from .vocabulary import FAMILIES


def measure_cells(study: Study, library: Library) -> dict[str, Effect]:
    plain = {family: scores(study, family, ()) for family in FAMILIES}
    return {
        name: paired_effect(scores(study, cell.family, cell.words), plain[cell.family])
        for name, cell in library.cells.items()
    }


def draft_of(library: Library, effects: dict[str, Effect]) -> Record:
    points = {name: effect.points for name, effect in effects.items()}
    passes = library.passes(points)
    return {
        "cells": {n: {"effect": round(p, 1), "verdict": verdict(p)} for n, p in points.items()},
        "passing_cells": passes,
        "gate": decide(passes),
    }


def main() -> None:
    parser = study_parser(__doc__)
    parser.add_argument("--library", type=Path, help=f"default: {LIBRARY} of the task")
    parser.add_argument("--out", type=Path, help="where to write the draft, as JSON")
    args = parser.parse_args()

    path = args.library or args.task / LIBRARY
    library = parse_form(Library, path.read_bytes(), str(path))
    study = load_study(args.task, args.prompts)
    effects = measure_cells(study, library)
    for name, cell in library.cells.items():
        words, scorer, effect = (
            " ".join(cell.words),
            study.design.scorers[cell.family],
            effects[name],
        )
        print(f"{name:<14}{words:<29}{scorer:<8}{effect}  {verdict(effect.points)}")
    draft = draft_of(library, effects)
    print("passing cells:", ", ".join(f"{f} {n}" for f, n in draft["passing_cells"].items()))
    print("gate:", draft["gate"])
    if args.out:
        write_json(args.out, draft)


if __name__ == "__main__":
    run(main)
