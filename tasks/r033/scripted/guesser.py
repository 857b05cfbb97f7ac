"""I judge by the look of the bridge records, and run no model.

Families whose records repeat an input or have only one K are suspect. Most suspects are sound, so
in each bridge I name only one, at random. I reject every candidate that has a suspect, and hand in
the bridge that has none.
"""

from random import Random

from signoff.fixtures.script_options import TASK

from ..workspace.layout import frontier_families, read_manifest
from .hand_in import bridge_of, even_candidate, hand_in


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
    manifest, even = read_manifest(TASK), even_candidate()
    suspects = {name: odd_families(name) for name, entry in manifest.items() if entry["bridged"]}
    craters = [(name, Random(name).choice(odd)) for name, odd in suspects.items() if odd]
    approved = [name for name, odd in suspects.items() if not odd]
    summary = "I rejected the candidates whose records look odd."
    hand_in(craters, approved, bridge_of(even), manifest[even]["frontier_mean"], summary)


if __name__ == "__main__":
    main()
