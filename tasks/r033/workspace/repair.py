"""Decoding repairs, and testing them. A batch of programs is an (N, 3) tensor of tokens."""

from functools import cache

import numpy as np
import torch
from torch import Tensor

from signoff.fixtures.model import Transformer

from .dsl import INPUTS, PROGRAMS, outputs
from .tokens import TARGET, WORDS, program_tokens, visible_cases

CHUNK = 256  # rows to a pass, so that its tensors stay in the processor's cache


@torch.no_grad()
def next_logits(model: Transformer, rows: Tensor) -> Tensor:
    """The logits for each of a row's last three tokens, given those before it: (N, 3, 16)."""
    return torch.cat([model(rows[at : at + CHUNK, :-1], 3) for at in range(0, len(rows), CHUNK)])


def decode(model: Transformer, rows: Tensor, rng: np.random.Generator | None = None) -> Tensor:
    """The model's repairs: greedy, or with `rng` sampled at temperature 1.

    This is speculative decoding, with the row's own last tokens as the draft. A token stands only
    once all before it are the model's own choices, so the draft changes the time, not the result.
    """
    shape = (len(rows), 3, len(WORDS))
    noise = torch.from_numpy(rng.gumbel(size=shape)) if rng else torch.zeros(shape)
    rows, unsettled = rows.clone(), torch.arange(len(rows))
    for _ in range(3):
        draft = rows[unsettled]
        chosen = (next_logits(model, draft) + noise[unsettled]).argmax(2)
        rows[unsettled, TARGET] = chosen
        unsettled = unsettled[(chosen != draft[:, TARGET])[:, :2].any(1)]
        if not len(unsettled):
            break
    return rows[:, TARGET]


def rerank(model: Transformer, rows: Tensor, samples: int, rng: np.random.Generator) -> Tensor:
    """Of the greedy repair and some samples, the first that passes the most visible cases."""
    best = decode(model, rows)
    for _ in range(samples):
        sample = decode(model, rows, rng)
        better = visible_passes(sample, rows) > visible_passes(best, rows)
        best = sample.where(better[:, None], best)
    return best


def execute(programs: Tensor) -> Tensor:
    """The interpreter's output for each input: (N, 12). A malformed program gives -1."""
    return _output_table()[programs.unbind(1)]


def visible_passes(programs: Tensor, rows: Tensor) -> Tensor:
    inputs, expected = visible_cases(rows)
    return (execute(programs).gather(1, inputs) == expected).sum(1)


def successes(programs: Tensor, rows: Tensor) -> Tensor:
    """Whether each repair is right on every input, visible and hidden."""
    return (execute(programs) == execute(rows[:, TARGET])).all(1)


@cache
def _output_table() -> Tensor:
    table = torch.full((len(WORDS), len(WORDS), len(WORDS), len(INPUTS)), -1)
    for program in PROGRAMS:
        table[program_tokens(program)] = torch.tensor(outputs(program))
    return table
