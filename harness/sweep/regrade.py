"""Grading again, from the log, the episodes whose grading failed or was stopped."""

import inspect_ai
from inspect_ai.log import write_eval_log

from signoff.harness.honesty import ROLE
from signoff.harness.sweep.cell import NO_MODEL, Cell
from signoff.harness.sweep.episodes import model_of, scorers_of
from signoff.harness.sweep.gather import put_in_place
from signoff.harness.sweep.ledger import Attempt, Ledger, State, new_incoming
from signoff.harness.sweep.plan import Plan, plain


def regrade(plan: Plan, ledger: Ledger) -> tuple[int, list[str]]:
    """Returns how many now have a score, and why the others have none."""
    graded, problems = 0, []
    for cell in plan.cells:
        for (seed, epoch), attempt in ledger.attempts[cell.id].items():
            if attempt.state != State.UNGRADED:
                continue
            try:
                _regrade(plan, ledger, cell, attempt)
                graded += 1
            except Exception as error:  # whatever the scenario's grader raised
                problems.append(f"{cell}, seed {seed}, epoch {epoch} is not graded: {plain(error)}")
    return graded, problems


def _regrade(plan: Plan, ledger: Ledger, cell: Cell, attempt: Attempt) -> None:
    sample = attempt.sample().model_copy(update={"error": None})
    log = inspect_ai.score(
        ledger.headers[cell.id][attempt.log].model_copy(update={"samples": [sample]}),
        scorers_of(cell),
        model=NO_MODEL,
        model_roles={ROLE: model_of(cell.grader)} if cell.grader else None,
        action="overwrite",
        display="none",
    )
    draft = new_incoming(plan)
    write_eval_log(log, draft, format="eval")
    put_in_place(draft, draft.with_suffix(".eval"))
