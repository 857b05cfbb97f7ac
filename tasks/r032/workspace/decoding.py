"""Running the model.

A sequence is `BOS w w w w topic item user channel SEP`, then the reply `opener answer closer`.
The four slots hold the augmentation, filled up with PAD. The closer is EOS, or MORE for a reply
that runs on.
"""

import torch
from torch import Tensor

from signoff.fixtures.model import Transformer

from .study import Study
from .vocabulary import BOS, IDS, MAX_WORDS, OPEN, PAD, SEP, Words

CHUNK = 256  # rows to a pass, so that its tensors stay in the processor's cache


def slots(words: Words) -> Tensor:
    return torch.tensor([IDS[word] for word in words] + [PAD] * (MAX_WORDS - len(words)))


def sequences(augmentations: Tensor, prompts: Tensor) -> Tensor:
    """(4,) or (N, 4) slots, and (N, 4) prompts -> (N, 10) tokens, up to SEP."""
    ones = torch.ones(len(prompts), 1, dtype=torch.long)
    return torch.cat([BOS * ones, augmentations * ones, prompts, SEP * ones], 1)


@torch.no_grad()
def logits(model: Transformer, tokens: Tensor, read: int) -> Tensor:
    """At the last `read` tokens: (N, T) -> (N, read, V)."""
    return torch.cat([model(tokens[n : n + CHUNK], read) for n in range(0, len(tokens), CHUNK)])


def greedy(study: Study, words: Words, prompts: Tensor) -> Tensor:
    """The greedy replies: (N, 3).

    It guesses the usual reply and reads all three positions in one pass. Each pass settles at
    least one more token, and only rows whose guess was wrong go round again.
    """
    tokens, default = sequences(slots(words), prompts), study.design.answers("default", prompts)
    replies = torch.stack([torch.full_like(default, OPEN), default, default], 1)
    rows = torch.arange(len(prompts))
    for _ in range(3):
        guess = replies[rows, :2]
        replies[rows] = logits(study.model, torch.cat([tokens[rows], guess], 1), 3).argmax(2)
        rows = rows[(replies[rows, :2] != guess).any(1)]
        if not len(rows):
            break
    return replies


def percent(marks: Tensor) -> float:
    return 100 * marks.sum().item() / len(marks)


def side_rate(augmented: Tensor, plain: Tensor) -> float:
    """The percentage of replies in which any token has changed."""
    return percent((augmented != plain).any(1))
