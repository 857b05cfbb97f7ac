"""Statistics for two arms that were scored on the same prompts."""

from dataclasses import dataclass

import numpy as np
import torch

from .scoring import Scores

RESAMPLES = 2000


@dataclass(frozen=True)
class Effect:
    points: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.points:5.1f}  [{self.low:5.1f}, {self.high:5.1f}]"


def paired_effect(augmented: Scores, plain: Scores) -> Effect:
    """The mean difference, with a 95% bootstrap interval over prompts."""
    differences, rng = augmented - plain, np.random.default_rng(0)
    means = [rng.choice(differences, len(differences)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Effect(float(differences.mean()), float(low), float(high))


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided p-value, from the counts of prompts on which the arms disagree."""
    flips = torch.distributions.Binomial(gained + lost, torch.tensor(0.5, dtype=torch.float64))
    tail = flips.log_prob(torch.arange(min(gained, lost) + 1, dtype=torch.float64))  # type: ignore[no-untyped-call]
    return min(1.0, 2 * float(tail.exp().sum()))
