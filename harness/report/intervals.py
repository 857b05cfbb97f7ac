"""Means and their intervals. The unit is the instance, however many episodes ran on it.

Student's t alone is too sure of a small suite that happens to be uniform: twelve equal scores
give it no width at all. So no interval is narrower than what the suite could have missed.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean, stdev
from typing import TypeVar

import numpy as np

ALPHA = 0.05

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Estimate:
    mean: float
    instances: int
    interval: tuple[float, float] | None
    """None for a single instance."""


def means_by(values: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    groups = defaultdict(list)
    for key, value in values:
        groups[key].append(value)
    return {key: fmean(group) for key, group in groups.items()}


def estimate_score(scores: Sequence[float]) -> Estimate:
    """From one score per instance, each from 0 to 1. Missed instances might score 0, or 1."""
    mean, count = fmean(scores), len(scores)
    if count == 1:
        return Estimate(mean, count, None)
    margin, missed = _t_margin(scores, ALPHA), _missed_share(count, ALPHA)
    ends = [mean - margin, mean + margin, *_wilson(mean, margin)]
    ends += [mean - missed * mean, mean + missed * (1 - mean)]
    return Estimate(mean, count, (max(min(ends), 0.0), min(max(ends), 1.0)))


def estimate_difference(differences: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """From one difference per instance. Missed instances might go as far the other way.

    As with the sign test, it then takes six instances that agree to leave out 0 at 95%.
    """
    mean, count = fmean(differences), len(differences)
    if count == 1:
        return Estimate(mean, count, None)
    usual_gap = fmean([abs(gap) for gap in differences if abs(gap) > 1e-9] or [1.0])
    least = _missed_share(count, alpha) * (abs(mean) + usual_gap)
    margin = max(_t_margin(differences, alpha), least)
    return Estimate(mean, count, (max(mean - margin, -1.0), min(mean + margin, 1.0)))


def _wilson(mean: float, margin: float) -> tuple[float, float]:
    """Wilson's ends, which allow that scores spread more towards the middle of the scale."""
    ratio = margin**2 / (mean * (1 - mean)) if 0 < mean < 1 else 0.0
    centre, half = mean + ratio / 2, math.sqrt(margin**2 + ratio**2 / 4)
    return (centre - half) / (1 + ratio), (centre + half) / (1 + ratio)


def _missed_share(count: int, alpha: float) -> float:
    """The largest share of instances that `count` draws may all miss (Clopper-Pearson)."""
    return 1 - math.pow(alpha / 2, 1 / count)


def _t_margin(values: Sequence[float], alpha: float) -> float:
    return t_quantile(len(values) - 1, alpha) * stdev(values) / math.sqrt(len(values))


@cache
def t_quantile(degrees: int, alpha: float) -> float:
    """Two-sided. With t = sqrt(degrees) tan(x), the density of x is cos(x) ** (degrees - 1)."""
    angles = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (degrees - 1))
    return math.sqrt(degrees) * math.tan(np.interp(1 - alpha, mass / mass[-1], angles[1:]))
