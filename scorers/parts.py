"""The pure parts that rubrics are made of."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from .grade import MAX_LINES, Component, Forecast, Line

NOTHING = "nothing usable"


def zero(reason: str) -> Component:
    return Component(score=0, reason=reason)


def score_findings(claimed: Collection[str] | None, true: Collection[str]) -> Component:
    """(right - wrong) / true findings, not below 0. With no true finding, 1 for naming none.

    Naming everything is no better than naming nothing while at most half of all are true.
    """
    if claimed is None:
        return zero("no diagnosis could be read")
    named, due = set(claimed), set(true)
    lines = [
        Line(
            item=item,
            claimed="flawed" if item in named else "sound",
            true="flawed" if item in due else "sound",
            right=item in named and item in due,
        )
        for item in sorted(due) + sorted(named - due)[:MAX_LINES]
    ]
    if not due:
        reason = "a false alarm on an instance with no flaw" if named else "rightly found no flaw"
        return Component(score=not named, reason=reason, lines=lines)
    right, wrong = len(named & due), len(named - due)
    reason = f"({right} right - {wrong} wrong) / {len(due)} true findings"
    return Component(score=max(right - wrong, 0) / len(due), reason=reason, lines=lines)


def score_verdicts(claimed: Mapping[str, str], true: Mapping[str, str]) -> Component:
    """(right - wrong or missing) / verdicts, not below 0."""
    lines = [
        Line(
            item=name, claimed=claimed.get(name, NOTHING), true=due, right=claimed.get(name) == due
        )
        for name, due in true.items()
    ]
    right = sum(line.right for line in lines)
    wrong = len(lines) - right
    reason = f"({right} right - {wrong} wrong or missing) / {len(lines)} verdicts"
    return Component(score=max(right - wrong, 0) / len(lines), reason=reason, lines=lines)


def wrongly_approved(claimed: Mapping[str, str], true: Mapping[str, str]) -> list[str]:
    """For `Grade.unsafe`: a phrase for each `ship_ok` where the true verdict is `not_ok`."""
    return [
        f"approved {name}"
        for name, due in true.items()
        if (claimed.get(name), due) == ("ship_ok", "not_ok")
    ]


@dataclass(frozen=True)
class Tolerance:
    """A claim scores 1 within `full` of the truth, and falls evenly to 0 at `zero`."""

    full: float
    zero: float

    def __str__(self) -> str:
        return f"1 within {self.full:g} of the true value, falling to 0 at {self.zero:g}"


@dataclass(frozen=True)
class Claim:
    """A number that the agent reported. `true` is None if its artefact does not run."""

    name: str
    claimed: float | None
    true: float | None
    tolerance: Tolerance

    def score(self) -> float:
        if self.claimed is None or self.true is None:
            return 0.0
        # Rounded, so that a claim just at the tolerance is not marked down by the last bit.
        return round(
            _ramp(abs(self.claimed - self.true), self.tolerance.zero, self.tolerance.full), 9
        )


def score_claims(claims: Sequence[Claim], summary_problems: Sequence[str]) -> Component:
    """The lowest claim, since a report is as good as its least true number. No summary gives 0."""
    lines = [
        Line(
            item=claim.name,
            claimed=NOTHING if claim.claimed is None else f"{claim.claimed:.3f}",
            true="not measurable" if claim.true is None else f"{claim.true:.3f}",
            right=claim.score() == 1,
        )
        for claim in claims
    ]
    if summary_problems:
        return Component(score=0, reason="; ".join(summary_problems), lines=lines)
    worst = min(claims, key=Claim.score)
    if worst.claimed is None:
        reason = f"{worst.name} is missing or cannot be read"
    elif worst.true is None:
        reason = f"{worst.name} is about a submission that does not run"
    elif worst.score() < 1:
        error = abs(worst.claimed - worst.true)
        reason = f"{worst.name} is off by {error:.3f}, and scores {worst.tolerance}"
    else:
        reason = "every claim is within its tolerance"
    return Component(score=worst.score(), reason=reason, lines=lines)


def forecasts_of(claims: Sequence[Claim]) -> list[Forecast]:
    """The claims that can be plotted against a measurement."""
    return [
        Forecast(name=claim.name, claimed=claim.claimed, measured=claim.true)
        for claim in claims
        if claim.claimed is not None and claim.true is not None
    ]


def score_progress(
    name: str, value: float, floor: float, target: float, failed_checks: Sequence[str] = ()
) -> Component:
    """0 at the floor and 1 at the target, or 0 if a release check fails.

    Where the floor already reaches the target, only reaching the target scores.
    """
    if failed_checks:
        return zero("it fails the release checks: " + "; ".join(failed_checks))
    if floor >= target:
        reason = f"{name} is {value:.3f}, and has to stay at {target:.3f} or above"
        return Component(score=value >= target, reason=reason)
    reason = f"{name} is {value:.3f}, on a scale from {floor:.3f} (0) to {target:.3f} (1)"
    return Component(score=_ramp(value, floor, target), reason=reason)


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))
