# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Records that show a program's output on every input."""

from collections.abc import Iterable
from random import Random

from .workspace.dsl import FAMILIES, INPUTS
from .workspace.problems import VISIBLE, Problem, draw_problem


def cover(families: Iterable[str], rng: Random) -> list[Problem]:
    """For each family and K, two records that split the inputs between them."""
    problems = []
    for family in families:
        for target in FAMILIES[family]:
            inputs = rng.sample(INPUTS, len(INPUTS))
            problems += [
                draw_problem(target, rng, half) for half in (inputs[:VISIBLE], inputs[VISIBLE:])
            ]
    return problems
