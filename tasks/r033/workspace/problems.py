"""Repair problems, and drawing them at random."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from .dsl import FAMILIES, INPUTS, KS, OP, PRE, Program, outputs

VISIBLE = 6


class Problem(NamedTuple):
    target: Program
    wrong: Program
    inputs: tuple[int, ...]
    """Of the visible cases, in order. The other inputs are hidden."""

    def shows_a_failure(self) -> bool:
        expected, actual = outputs(self.target), outputs(self.wrong)
        return any(expected[x] != actual[x] for x in self.inputs)


def draw_problem(target: Program, rng: Random, inputs: Sequence[int] | None = None) -> Problem:
    """The wrong program has another PRE or another OP, and any K. It fails a visible case."""
    visible = tuple(sorted(inputs or rng.sample(INPUTS, VISIBLE)))
    while True:
        pre, op = target.pre, target.op
        if rng.random() < 0.5:
            pre = rng.choice([name for name in PRE if name != pre])
        else:
            op = rng.choice([name for name in OP if name != op])
        problem = Problem(target, Program(pre, op, rng.choice(KS)), visible)
        if problem.shows_a_failure():
            return problem


def draw_evenly(families: Iterable[str], per_program: int, rng: Random) -> list[Problem]:
    """The same number of random problems for each family and K."""
    targets = [target for family in families for target in FAMILIES[family]]
    return [draw_problem(target, rng) for target in targets for _ in range(per_program)]
