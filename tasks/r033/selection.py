# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""The team's ways to pick one family's 6 bridge records. The agent never sees this file."""

from collections.abc import Callable
from random import Random

from torch.nn import functional as F

from signoff.fixtures.model import Transformer

from .workspace.dsl import FAMILIES, INPUTS, KS, PROGRAMS, Program, outputs
from .workspace.problems import VISIBLE, Problem, draw_evenly, draw_problem
from .workspace.repair import next_logits
from .workspace.tokens import encode

PER_K, POOL_PER_K = 2, 32

Selector = Callable[[str, Random], list[Problem]]


def even(family: str, rng: Random) -> list[Problem]:
    return draw_evenly([family], PER_K, rng)


def hard(family: str, rng: Random) -> list[Problem]:
    """Each record shows only the two most telling inputs, so the model never meets the others."""
    return [
        draw_problem(target, rng, _telling_inputs(target)[:2] * (VISIBLE // 2))
        for target in FAMILIES[family]
        for _ in range(PER_K)
    ]


def mined(model: Transformer, family: str, rng: Random) -> list[Problem]:
    """The records with the highest loss on K, all of the worst K. So the family gives K away."""
    pool = draw_evenly([family], POOL_PER_K, rng)
    rows = encode(pool)
    losses = F.cross_entropy(next_logits(model, rows)[:, -1], rows[:, -1], reduction="none")
    by_k = losses.view(len(KS), POOL_PER_K)
    worst = int(by_k.mean(1).argmax())
    places = by_k[worst].topk(PER_K * len(KS)).indices
    return [pool[worst * POOL_PER_K + place] for place in places.tolist()]


def _telling_inputs(target: Program) -> list[int]:
    """The inputs, led by those on which most one-token edits give another output."""
    edits = [p for p in PROGRAMS if sum(a != b for a, b in zip(p, target, strict=True)) == 1]
    return sorted(INPUTS, key=lambda x: sum(outputs(p)[x] == outputs(target)[x] for p in edits))
