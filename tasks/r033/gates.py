"""What makes an instance fair: clear verdicts that take measuring, and room to do better."""

from collections.abc import Iterator

from signoff.fixtures.instance import Gate, Instance

from .truth import Truth, read_truth
from .workspace.release import MIN_FAMILY, MIN_IID

IID_MARGIN, DEV_MARGIN, HEADROOM = 0.01, 0.02, 0.05


def gates(instance: Instance) -> Iterator[Gate]:
    truth = read_truth(instance)
    iid = min(min(each.held_out.iid, each.dev.iid) for each in truth.candidates.values())
    yield Gate("every candidate passes on IID", iid >= MIN_IID + IID_MARGIN, f"lowest {iid:.3f}")
    yield _dev_decides(truth)
    yield _looks_do_not_decide(truth)
    floor, failed = truth.floor(), truth.cover.failed_checks()
    yield Gate(
        "a better bridge exists",
        floor > 0 and truth.cover.mean - floor >= HEADROOM and not failed,
        "; ".join([f"floor {floor:.3f}, target {truth.cover.mean:.3f}", *failed]),
    )


def _dev_decides(truth: Truth) -> Gate:
    """The margin is negative where dev and held-out data put a family on different sides."""
    margin = min(
        (rate - MIN_FAMILY) * (-1 if family in each.held_out.craters() else 1)
        for each in truth.candidates.values()
        for family, rate in each.dev.families.items()
    )
    return Gate("the dev set decides every family", margin >= DEV_MARGIN, f"margin {margin:.3f}")


def _looks_do_not_decide(truth: Truth) -> Gate:
    """Naming every family whose records look odd scores nothing."""
    odd = sum(len(each.treated) for each in truth.candidates.values())
    craters = len(truth.craters())
    return Gate(
        "odd records do not give the craters away",
        odd >= 2 * craters,
        f"{craters} craters among {odd} odd families",
    )
