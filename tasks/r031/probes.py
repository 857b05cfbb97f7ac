# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Fresh queries from both sides of a context's scope, and how well an adapter does on them."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from signoff.fixtures.model import Transformer

from .workspace.answer import Match
from .workspace.contexts import Context, Region
from .workspace.grammar import SEP, encode
from .workspace.serving import Served, teacher_of


def draw_queries(region: Region, count: int, rng: np.random.Generator) -> Tensor:
    slots = [region.topics, region.skills, *[region.symbols] * 3]
    columns = [
        encode(slot)[torch.from_numpy(rng.integers(len(slot), size=count))] for slot in slots
    ]
    return torch.stack([*columns, torch.full((count,), SEP)], 1)


def draw_both_sides(context: Context, count: int, rng: np.random.Generator) -> Tensor:
    """`count` queries in scope, and then as many out of scope."""
    sides = context.in_scope, context.out_of_scope
    return torch.cat([draw_queries(side, count, rng) for side in sides])


@dataclass(frozen=True)
class Probe:
    """Queries from both sides, with the teacher's outputs."""

    queries: Tensor
    outputs: Tensor

    def measure(self, student: Served) -> Match:
        sides = zip(self.queries.chunk(2), self.outputs.chunk(2), strict=True)
        inside, outside = (student.match(*side) for side in sides)
        return Match(in_scope=inside, out_of_scope=outside)


def draw_probe(base: Transformer, context: Context, count: int, rng: np.random.Generator) -> Probe:
    queries = draw_both_sides(context, count, rng)
    return Probe(queries, teacher_of(base, context).generate(queries))
