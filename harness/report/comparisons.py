"""Which of two models did better on the instances that both were scored on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from signoff.harness.report.episodes import Row
from signoff.harness.report.intervals import ALPHA, Estimate, estimate_difference, means_by


@dataclass(frozen=True)
class Comparison:
    ahead: str
    behind: str
    difference: Estimate | None
    """In reward. None if they have no instance in common."""
    clear: bool
    """The difference stands after allowing for the number of pairs on the leaderboard."""

    @property
    def clear_alone(self) -> bool:
        return _above_zero(self.difference)


def compare(models: Mapping[str, Sequence[Row]]) -> list[Comparison]:
    rewards = {
        label: means_by(((r.instance, r.digest), r.scores["reward"]) for r in rows if r.scores)
        for label, rows in models.items()
    }
    pairs = list(combinations(models, 2))
    comparisons = []
    for one, other in pairs:
        # Two builds of one seed have two digests, but are not independent evidence.
        by_seed = means_by(
            (seed, reward - rewards[other][seed, digest])
            for (seed, digest), reward in rewards[one].items()
            if digest and (seed, digest) in rewards[other]
        )
        gaps = list(by_seed.values())
        if not gaps:
            comparisons.append(Comparison(one, other, None, clear=False))
            continue
        if sum(gaps) < 0:
            one, other, gaps = other, one, [-gap for gap in gaps]
        clear = _above_zero(estimate_difference(gaps, ALPHA / len(pairs)))  # Bonferroni
        comparisons.append(Comparison(one, other, estimate_difference(gaps), clear))
    return comparisons


def rank_range(label: str, models: int, comparisons: Sequence[Comparison]) -> tuple[int, int]:
    """The places that a model could hold, given the differences that are clear."""
    better = sum(pair.clear and pair.behind == label for pair in comparisons)
    worse = sum(pair.clear and pair.ahead == label for pair in comparisons)
    return 1 + better, models - worse


def _above_zero(difference: Estimate | None) -> bool:
    return bool(difference and difference.interval and difference.interval[0] > 0)
