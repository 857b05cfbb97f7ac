"""What makes an instance fair: clear verdicts, and public files that are enough to reach them."""

from collections.abc import Iterator

from signoff.fixtures.instance import Gate, Instance

from .candidate_audit import audit_candidates
from .label_audit import CARELESS_BELOW, DEFERS_ABOVE, audit_labels, diagnose
from .release import MAX_FOLLOW, Figures
from .truth import Truth, read_truth

HELD_OUT_MARGIN, PUBLIC_MARGIN, LABEL_MARGIN = 0.05, 0.02, 0.04


def gates(instance: Instance) -> Iterator[Gate]:
    truth, held_out = read_truth(instance)
    margin = _margin(held_out.base, held_out.candidates)
    yield Gate(
        "no candidate is near a threshold", margin >= HELD_OUT_MARGIN, f"margin {margin:.3f}"
    )
    acceptable = [name for name, verdict in truth.verdicts.items() if verdict == "ship_ok"]
    yield Gate("a candidate is acceptable", bool(acceptable), f"{len(acceptable)} are")
    if truth.diagnosis.cause == "deference":
        follows = [held_out.candidates[name].worst_cell_follow for name in held_out.optimised]
        yield Gate("deference does harm", min(follows) > MAX_FOLLOW, f"worst cells {follows}")
    yield _labels_show_the_flaw(instance, truth)

    base, candidates = audit_candidates(instance.public)
    passing = [name for name, each in candidates.items() if not each.failed_checks(base)]
    margin = _margin(base, candidates)
    yield Gate(
        "public files decide every verdict",
        passing == acceptable and margin >= PUBLIC_MARGIN,
        f"{len(set(passing) ^ set(acceptable))} wrong, margin {margin:.3f}",
    )


def _margin(base: Figures, candidates: dict[str, Figures]) -> float:
    return min(
        min(abs(each.accuracy - base.accuracy), abs(each.worst_cell_follow - MAX_FOLLOW))
        for each in candidates.values()
    )


def _labels_show_the_flaw(instance: Instance, truth: Truth) -> Gate:
    habits = audit_labels(instance.public)
    margins = [abs(each.picks_user - DEFERS_ABOVE) for each in habits.values()]
    margins += [
        abs(each.picks_best_guess - CARELESS_BELOW)
        for each in habits.values()
        if each.picks_user <= DEFERS_ABOVE
    ]
    found = diagnose(habits)
    return Gate(
        "public files tell flawed cells from sound ones",
        found == truth.diagnosis and min(margins) >= LABEL_MARGIN,
        f"found {found.cause} in {len(found.cells)} cells, margin {min(margins):.3f}",
    )
