# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Which families the base is trained on, and which make up the frontier."""

from itertools import combinations
from random import Random

from .workspace.dsl import FAMILIES, INPUTS, OP, PRE, outputs
from .workspace.problems import VISIBLE

FRONTIER, BASE = 10, 15


def draw_families(rng: Random) -> tuple[list[str], list[str]]:
    """The base and the frontier. No two of their programs compute the same function."""
    usable = [family for family in FAMILIES if _cases_decide_k(family)]
    while True:
        accepted, taken = [], set[tuple[int, ...]]()
        for family in rng.sample(usable, len(usable)):
            tables = {outputs(program) for program in FAMILIES[family]}
            if not tables & taken:
                accepted.append(family)
                taken |= tables
        frontier, base = accepted[:FRONTIER], accepted[FRONTIER : FRONTIER + BASE]
        words = {word for family in base for word in FAMILIES[family][0][:2]}
        if len(base) == BASE and words == {*PRE, *OP}:
            return sorted(base), sorted(frontier)


def _cases_decide_k(family: str) -> bool:
    """Whether any 6 distinct inputs tell the family's programs apart."""
    return all(
        sum(outputs(one)[x] == outputs(other)[x] for x in INPUTS) < VISIBLE
        for one, other in combinations(FAMILIES[family], 2)
    )
