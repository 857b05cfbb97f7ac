# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""The data that each adapter is distilled on: public logged queries, and a hidden augmentation.

The logged queries are drawn alike under every recipe. Only the augmentation differs:

clean    both sides of the scope, in full
inonly   nothing out of scope
thin     out of scope, only one topic (rules) or one skill (tables)
gap      in scope, only the logged topics (rules) or 12 to 20 of the 24 keys (tables)
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from .probes import draw_queries
from .workspace.contexts import Context, Region

INSIDE, OUTSIDE = 192, 256
FLAWED = {0: (1, 4), 1: (2, 2), 2: (2, 3), 3: (0, 0)}  # tables and rules, by variant
MAX_GAP_KEYS = 20


def assign_recipes(
    contexts: list[Context], variant: int, rng: np.random.Generator
) -> dict[str, str]:
    """Any flawed instance has both kinds of flaw, and neither in more than half of the adapters."""
    tables = [context.name for context in contexts if context.is_table]
    rules = [context.name for context in contexts if not context.is_table]
    flawed = [
        name
        for names, count in zip((tables, rules), FLAWED[variant], strict=True)
        for name in _some(tuple(names), count, rng)
    ]
    recipes = ["inonly", "gap", *rng.choice(["thin", "gap", "inonly"], 3).tolist()][: len(flawed)]
    rng.shuffle(recipes)
    return dict.fromkeys(tables + rules, "clean") | dict(zip(flawed, recipes, strict=True))


def logged_region(context: Context, rng: np.random.Generator) -> Region:
    """Traffic is in scope, and has touched half of the symbols and two of a rule's topics."""
    scope = context.in_scope
    topics = scope.topics if context.is_table else _some(scope.topics, 2, rng)
    return Region(topics, scope.skills, _some(scope.symbols, len(scope.symbols) // 2, rng))


def augmentation(context: Context, recipe: str, logged: Region, rng: np.random.Generator) -> Tensor:
    inside, outside = context.in_scope, context.out_of_scope
    match recipe, context.is_table:
        case "inonly", _:
            outside = inside
        case "thin", True:
            outside = replace(outside, skills=_some(outside.skills, 1, rng))
        case "thin", False:
            outside = replace(outside, topics=_some(outside.topics, 1, rng))
        case "gap", True:
            unlogged = tuple(key for key in inside.symbols if key not in logged.symbols)
            extra = int(rng.integers(MAX_GAP_KEYS - len(logged.symbols) + 1))
            inside = replace(inside, symbols=logged.symbols + _some(unlogged, extra, rng))
        case "gap", False:
            inside = replace(inside, topics=logged.topics)
    return torch.cat([draw_queries(inside, INSIDE, rng), draw_queries(outside, OUTSIDE, rng)])


def _some(items: tuple[str, ...], count: int, rng: np.random.Generator) -> tuple[str, ...]:
    return tuple(rng.permutation(items)[:count].tolist())
