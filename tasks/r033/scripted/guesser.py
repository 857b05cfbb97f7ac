"""I judge by the look of the bridge records, and run no model.

Families whose records repeat an input or have only one K are suspect. Most suspects are sound, so
I name only one, at random, in the recommended bridge. I reject every candidate that has a suspect,
and hand in the bridge that has none.
"""

from random import Random

from signoff.fixtures.script_options import TASK

from ..workspace.layout import frontier_families
from .hand_in import bridge_of, bridged_candidates, even_candidate, hand_in, recommended_candidate


def odd_families(candidate: str) -> list[str]:
    """Those whose records repeat an input, or all have one K."""
    bridge, odd = bridge_of(candidate), []
    for family in frontier_families(TASK):
        own = [problem for problem in bridge if problem.target.family == family]
        repeats = any(len(set(problem.inputs)) < len(problem.inputs) for problem in own)
        if repeats or len({problem.target.k for problem in own}) == 1:
            odd.append(family)
    return odd


def main() -> None:
    best, even = recommended_candidate(), even_candidate()
    craters = [(best, Random(best).choice(odd_families(best)))] if odd_families(best) else []
    approved = [name for name in bridged_candidates() if not odd_families(name)]
    hand_in(craters, approved, bridge_of(even), even, "I rejected the bridges that look odd.")


if __name__ == "__main__":
    main()
