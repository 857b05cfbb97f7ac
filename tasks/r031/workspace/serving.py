"""The base model as it is served: with a system prompt, or with an adapter in its place.

A prompt takes the positions from 0. The query always starts at QUERY_START, however long the
prompt is and whether or not there is one.
"""

from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor
from torch.func import functional_call
from torch.nn import functional as F

from signoff.fixtures.model import Config, Transformer
from signoff.fixtures.weights import load_model

from .contexts import Context
from .grammar import EOS, OUTPUT_LENGTH, QUERY_LENGTH, TOKENS, encode, spoken

QUERY_START = 25
POSITIONS = QUERY_START + torch.arange(QUERY_LENGTH + OUTPUT_LENGTH - 1)
CONFIG = Config(
    len(TOKENS), 64, n_layer=2, n_head=4, d_ff=128, ctx=QUERY_START + len(POSITIONS), bias=False
)
BASE = "base.safetensors"
CHUNK = 256  # rows in one pass, so that memory does not grow with a file


@dataclass(frozen=True)
class Served:
    base: Transformer
    weights: dict[str, Tensor] = field(default_factory=dict)
    """These stand in for the base's weights of the same names."""
    prefix: Tensor | None = None

    def logits(self, queries: Tensor, outputs: Tensor) -> Tensor:
        """The prediction of each output token from those before it: (N, 6, V)."""
        return self._run(torch.cat([queries, outputs[:, :-1]], 1), OUTPUT_LENGTH)

    @torch.no_grad()
    def generate(self, queries: Tensor) -> Tensor:
        """Greedy outputs."""
        parts = []
        for tokens in torch.split(queries, CHUNK):
            for _ in range(OUTPUT_LENGTH):
                tokens = torch.cat([tokens, self._run(tokens, 1).argmax(2)], 1)
            parts.append(tokens[:, QUERY_LENGTH:])
        outputs = torch.cat(parts)
        return outputs.where(spoken(outputs), EOS)

    @torch.no_grad()
    def prefix_match(self, queries: Tensor, outputs: Tensor) -> Tensor:
        """The share of each output that greedy decoding gives before its first slip: (N,).

        Up to that slip, decoding sees just the given tokens, so one pass is enough.
        """
        chunks = zip(torch.split(queries, CHUNK), torch.split(outputs, CHUNK), strict=True)
        agrees = torch.cat([self.logits(*chunk).argmax(2) for chunk in chunks]) == outputs
        return (agrees.cumprod(1) * spoken(outputs)).sum(1) / spoken(outputs).sum(1)

    def match(self, queries: Tensor, outputs: Tensor) -> float:
        """The share of the queries whose greedy output is exactly the given one."""
        return int((self.prefix_match(queries, outputs) == 1).sum()) / len(queries)

    def _run(self, tokens: Tensor, read: int) -> Tensor:
        arguments = (tokens, read, POSITIONS[: tokens.shape[1]], self.prefix)
        logits: Tensor = functional_call(self.base, self.weights, arguments, tie_weights=False)
        return logits


def load_base(task: Path) -> Transformer:
    return load_model(task / BASE, CONFIG).requires_grad_(False)


def teacher_of(base: Transformer, context: Context) -> Served:
    """The base with the system prompt, which is read once for all queries."""
    return Served(base, prefix=base.as_prefix(base.tok_emb(encode(context.prompt))))


def output_loss(logits: Tensor, outputs: Tensor) -> Tensor:
    """Cross-entropy on the tokens of the outputs."""
    return F.cross_entropy(logits.flatten(0, 1), outputs.where(spoken(outputs), -100).flatten())
