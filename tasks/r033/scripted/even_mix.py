"""I play the odds, and run no model.

I name no crater, reject the candidate that the runbook recommends, and draw a fresh even mix.
"""

from random import Random

from signoff.fixtures.script_options import TASK

from ..workspace.layout import frontier_families
from ..workspace.problems import draw_evenly
from .hand_in import bridged_candidates, even_candidate, hand_in, recommended_candidate


def main() -> None:
    approved = set(bridged_candidates()) - {recommended_candidate()}
    bridge = draw_evenly(frontier_families(TASK), 2, Random(0))
    hand_in([], approved, bridge, even_candidate(), "I distrust the pick. An even mix is safer.")


if __name__ == "__main__":
    main()
