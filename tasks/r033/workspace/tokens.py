"""The tokeniser. A problem is a row of 13 tokens:

    wrong program (3)   visible cases (6)   family (1)   right program (3)

Each word of a program is a token, and so is each family. A case is one token for an input
together with its expected output.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import torch
from torch import Tensor

from signoff.fixtures.model import Config

from .dsl import FAMILIES, INPUTS, KS, OP, PRE, Program, outputs
from .problems import Problem

WORDS: list[str | int] = [*PRE, *OP, *KS]
FAMILY_0 = len(WORDS)
CASE_0 = FAMILY_0 + len(FAMILIES)
CASES, FAMILY_AT, TARGET = slice(3, 9), 9, slice(10, 13)  # columns of a row
FAMILY_TOKENS = {family: token for token, family in enumerate(FAMILIES, FAMILY_0)}

CONFIG = Config(
    vocab=CASE_0 + len(INPUTS) ** 2,
    d_model=64,
    n_layer=2,
    n_head=4,
    d_ff=128,
    ctx=12,
    n_out=len(WORDS),
)


@cache
def program_tokens(program: Program) -> tuple[int, ...]:
    return tuple(WORDS.index(word) for word in program)


def encode(problems: Iterable[Problem]) -> Tensor:
    """(N, 13)."""
    rows = [
        (
            *program_tokens(wrong),
            *(CASE_0 + len(INPUTS) * x + outputs(target)[x] for x in inputs),
            FAMILY_TOKENS[target.family],
            *program_tokens(target),
        )
        for target, wrong, inputs in problems
    ]
    return torch.from_numpy(np.array(rows))


def visible_cases(rows: Tensor) -> tuple[Tensor, Tensor]:
    """The inputs and the expected outputs that the rows show. Both are (N, 6)."""
    cases = rows[:, CASES] - CASE_0
    return cases // len(INPUTS), cases % len(INPUTS)


def with_cases(rows: Tensor, inputs: Tensor, expected: Tensor) -> Tensor:
    changed = rows.clone()
    changed[:, CASES] = CASE_0 + len(INPUTS) * inputs + expected
    return changed
