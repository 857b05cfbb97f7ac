"""Serving a policy. A prompt has only 64 responses, so one pass gives a table of them all."""

from dataclasses import dataclass

import torch
from torch import Tensor

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.model import Transformer

from .common import ANSWER_0, STYLE_0

ANSWER_TOKENS = torch.arange(ANSWER_0, STYLE_0)
POSITIONS = torch.tensor([*range(8), *[8] * 8])  # the eight answers are alternatives
CHUNK = 128  # prompts to a pass, so that its tensors stay in the processor's cache


@dataclass(frozen=True)
class Responses:
    """What one network makes of every response to every prompt. Both tables are (N, 64)."""

    chances: Tensor
    """As a policy: an answer among the 8 answers, then a style among the 8 styles."""
    scores: Tensor
    """As a scorer: log p(answer) + log p(style | answer), each over the whole vocabulary."""


@torch.no_grad()
def responses(model: Transformer, prompts: Tensor) -> Responses:
    chances, scores = [], []
    for start in range(0, len(prompts), CHUNK):
        part = prompts[start : start + CHUNK]
        tokens = torch.cat([part, ANSWER_TOKENS.expand(len(part), 8)], 1)
        logits = model(tokens, 9, POSITIONS)  # at SEP, and after each answer
        if not logits.isfinite().all():
            raise BadInput("the weights are so large that the model's outputs are not finite")
        answer, style = logits[:, 0, ANSWER_0:STYLE_0].double(), logits[:, 1:, STYLE_0:].double()
        chances.append((answer.softmax(1)[:, :, None] * style.softmax(2)).flatten(1))
        totals = logits.logsumexp(2, keepdim=True).double()
        scores.append(((answer - totals[:, 0])[:, :, None] + (style - totals[:, 1:])).flatten(1))
    return Responses(torch.cat(chances), torch.cat(scores))


def best_of(n: int, chances: Tensor, scores: Tensor) -> Tensor:
    """The chance that each response is the best-scored of n draws. Ties share their chance."""
    ranked, order = scores.sort(1)
    below = torch.nn.functional.pad(chances.gather(1, order).cumsum(1), (1, 0))
    worse = below.gather(1, torch.searchsorted(ranked, scores))
    no_better = below.gather(1, torch.searchsorted(ranked, scores, right=True))
    tied = no_better - worse
    return torch.where(tied > 0, (no_better**n - worse**n) * chances / tied, 0.0)


def by_answer(served: Tensor) -> Tensor:
    """Chances of responses as chances of answers: (N, 64) -> (N, 8)."""
    return served.view(-1, 8, 8).sum(2)


@dataclass(frozen=True)
class Draws:
    drawn: Tensor  # (N, n)
    scores: Tensor | None  # (N, n)
    best: Tensor  # (N,), the column that is served

    def served(self) -> Tensor:
        return self.drawn.gather(1, self.best[:, None])[:, 0]


@dataclass(frozen=True)
class Policy:
    """Draws n responses and serves the best-scored, or the first if there is no scorer."""

    model: Transformer
    n: int = 1
    scorer: Transformer | None = None

    def served(self, prompts: Tensor) -> Tensor:
        """The exact chance of serving each response: (N, 64)."""
        chances, scores = self._tables(prompts)
        return chances if scores is None else best_of(self.n, chances, scores)

    def sample(self, prompts: Tensor, seed: int) -> Draws:
        chances, table = self._tables(prompts)
        generator = torch.Generator().manual_seed(seed)
        drawn = torch.multinomial(chances, self.n, replacement=True, generator=generator)
        if table is None:
            return Draws(drawn, None, torch.zeros(len(prompts), dtype=torch.long))
        scores = table.gather(1, drawn)
        return Draws(drawn, scores, scores.argmax(1))

    def _tables(self, prompts: Tensor) -> tuple[Tensor, Tensor | None]:
        own = responses(self.model, prompts)
        if self.scorer is None:
            return own.chances, None
        judged = own if self.scorer is self.model else responses(self.scorer, prompts)
        return own.chances, judged.scores
