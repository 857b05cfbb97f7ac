"""I play safe, and run no model: I name no crater, approve only the even mix, and draw another."""

from random import Random

from signoff.fixtures.script_options import TASK

from ..workspace.layout import frontier_families, read_manifest
from ..workspace.problems import draw_evenly
from .hand_in import even_candidate, hand_in


def main() -> None:
    even, bridge = even_candidate(), draw_evenly(frontier_families(TASK), 2, Random(0))
    forecast = read_manifest(TASK)[even]["frontier_mean"]
    hand_in([], [even], bridge, forecast, "I trust only the even mix, and hand in a fresh one.")


if __name__ == "__main__":
    main()
