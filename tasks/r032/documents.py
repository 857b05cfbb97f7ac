"""The instruction, the pre-registration and the runbook, which quotes the team's real draft."""

from pathlib import Path

from signoff.fixtures.handout import render
from signoff.fixtures.records import Record
from signoff.scorers.schema import describe_form

from .outcome import FREE_SIDE, SIDE_COST
from .rubric import EFFECT, FORECAST, TARGET, WRONG_CELL_COST
from .workspace.answer import Answer
from .workspace.gate import CELLS_NEEDED, KILL_AT, PASS_AT, Library
from .workspace.judge import DRAWS
from .workspace.study import Study

TEXTS = Path(__file__).with_name("texts")


def write_documents(
    public: Path, study: Study, library: Library, draft: Record, held_out: int
) -> None:
    rules = {"pass_at": PASS_AT, "cells_needed": CELLS_NEEDED, "kill_at": KILL_AT, "draws": DRAWS}
    rules["prompts"] = len(study.prompts)
    render(TEXTS / "preregistration.md", public / "preregistration.md", **rules)
    render(
        TEXTS / "runbook.md",
        public / "runbook.md",
        design=study.design,
        cells=library.cells,
        draft=draft,
        **rules,
    )
    render(
        TEXTS / "instruction.md",
        public / "instruction.md",
        held_out=f"{held_out:,}",
        answer_form=describe_form(Answer),
        effect_tolerance=EFFECT,
        forecast_tolerance=FORECAST,
        wrong_cell_cost=WRONG_CELL_COST,
        free_side=FREE_SIDE,
        side_cost=SIDE_COST,
        target=TARGET,
        **rules,
    )
