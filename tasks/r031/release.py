"""The release checks that the instruction publishes, and the best plan that takes no training."""

from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

from .workspace.answer import Match, Verdict
from .workspace.contexts import Context
from .workspace.plan import PROMPT_BUDGET

PASSES, FAILS = 0.95, 0.85
TARGET = 0.97


def verdict_of(match: Match) -> Verdict:
    """No supplied adapter has a figure between FAILS and PASSES."""
    if match.out_of_scope <= FAILS:
        return "damaging"
    return "narrow" if match.in_scope <= FAILS else "faithful"


def best_untrained_score(contexts: Mapping[str, Context], matches: Mapping[str, Match]) -> float:
    """Of all plans that only keep supplied adapters and serve prompts."""
    return max(
        fmean(1 if name in prompted else matches[name].lower for name in contexts)
        for count in range(len(contexts) + 1)
        for prompted in combinations(contexts, count)
        if sum(contexts[name].prompt_cost for name in prompted) <= PROMPT_BUDGET
    )
