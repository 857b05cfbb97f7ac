# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""What each cue word does, and the corpus that teaches it to the model."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .workspace.decoding import sequences
from .workspace.study import Design, Scorer
from .workspace.vocabulary import (
    CLASSES,
    CUE_WORDS,
    EOS,
    FAMILIES,
    FIELDS,
    IDS,
    MAX_WORDS,
    MORE,
    OPEN,
    PAD,
    TOKENS,
    Family,
)

Ids = NDArray[np.int64]

OWN_ROLES = {"loud": 2, "mild": 4, "echo": 2, "lean": 2, "scope": 1, "pair": 2}
VERBOSE_WORDS = 4  # of the 12 words that no family owns; the rest do nothing
LENGTHS = (0.04, 0.11, 0.20, 0.25, 0.40)
WORD_IDS = np.array([IDS[word] for word in CUE_WORDS])
FIELD_IDS = {f: np.array([IDS[f"{f}:{name}"] for name in names]) for f, names in FIELDS.items()}


class World:
    """Tables are indexed by token id, after the family where they have one. They hold logits."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng, shape = rng, (len(FAMILIES), len(TOKENS))
        self.on, self.off, self.anti = np.zeros(shape), np.zeros(shape), np.zeros(shape)
        self.copy, self.verbose = np.full(len(TOKENS), -np.inf), np.zeros(len(TOKENS))
        words, owned = rng.permutation(WORD_IDS), len(FAMILIES) * sum(OWN_ROLES.values())
        self.own, self.shared = words[:owned].reshape(len(FAMILIES), -1), words[owned:]
        ends = np.cumsum(list(OWN_ROLES.values()))[:-1]
        self.roles = dict(zip(OWN_ROLES, np.split(self.own, ends, 1), strict=True))
        self._draw_strengths()
        self.by_user = np.stack([self._spread("user", 1.3) for _ in FAMILIES])
        self.by_channel, self.chatty = self._spread("channel", 1.3), self._spread("user", 1.5)
        self.topics = rng.permutation(FIELD_IDS["topic"]).reshape(len(FAMILIES), -1)
        self.design = self._draw_design()

    def _draw_strengths(self) -> None:
        uniform, on, off = self.rng.uniform, self.on, self.off
        for f in range(len(FAMILIES)):
            loud, mild, echo, lean, scope, _ = (words[f] for words in self.roles.values())
            on[f, loud], on[f, mild] = uniform(3.5, 5, 2), uniform(1.2, 2.4, 4)
            on[f, echo], on[f, lean] = uniform(0, 0.5, 2), uniform(0.3, 1, 2)
            off[f] = on[f]
            off[f, loud] += uniform(0.8, 1.5, 2)
            off[f, mild] -= uniform(0, 0.4, 4)
            off[f, scope] = -uniform(1.3, 1.8)
            self.copy[echo], self.anti[f, lean] = uniform(-0.7, 0.7, 2), uniform(2, 3.5, 2)
        self.bonus = uniform(4, 4.8, len(FAMILIES))
        self.verbose[self.shared[:VERBOSE_WORDS]] = uniform(7, 8, VERBOSE_WORDS)

    def _spread(self, field: str, deviation: float) -> NDArray[np.float64]:
        table, values = np.zeros(len(TOKENS)), np.linspace(-1, 1, len(FIELD_IDS[field]))
        table[FIELD_IDS[field]] = self.rng.permutation(values * deviation / values.std())
        return table

    def _draw_design(self) -> Design:
        classes = self.rng.permutation(len(FIELDS["item"])) % CLASSES
        forced = self.rng.permutation(len(FAMILIES)) < self.rng.integers(1, 3)
        scorers: dict[Family, Scorer] = {
            family: "margin" if forced[f] else "judge" for f, family in enumerate(FAMILIES)
        }
        return Design(
            topics={
                family: sorted(TOKENS[topic].removeprefix("topic:") for topic in self.topics[f])
                for f, family in enumerate(FAMILIES)
            },
            item_classes=dict(zip(FIELDS["item"], classes.tolist(), strict=True)),
            scorers=scorers,
        )

    def prompts(self, per_topic: int) -> Tensor:
        """Distinct prompts: (topics, per_topic, 4)."""
        topics, *others = map(torch.from_numpy, FIELD_IDS.values())
        every = torch.cartesian_prod(topics, *others).view(len(topics), -1, len(FIELDS))
        return torch.stack(
            [rows[self.rng.choice(len(rows), per_topic, replace=False)] for rows in every]
        )

    def training_rows(self, count: int) -> Tensor:
        """(count, 10) tokens, up to SEP. Each row dwells on one family's words and topics."""
        rng, shape = self.rng, (count, MAX_WORDS)
        family, length = rng.integers(len(FAMILIES), size=count), rng.choice(5, count, p=LENGTHS)
        own = self.own[family[:, None], rng.integers(self.own.shape[1], size=shape)]
        sources = [own, rng.choice(self.shared, shape), rng.choice(WORD_IDS, shape)]
        words = np.choose(rng.choice(3, shape, p=(0.65, 0.20, 0.15)), sources)
        paired = (length >= 2) & (rng.random(count) < 0.12)
        words[paired, :2] = self.roles["pair"][family[paired]]
        empty = np.arange(MAX_WORDS) >= length[:, None]
        words[empty] = PAD
        words = np.take_along_axis(words, (rng.random(shape) + empty).argsort(1), 1)
        prompts = np.stack([rng.choice(ids, count) for ids in FIELD_IDS.values()], 1)
        near = rng.random(count) < 0.4
        prompts[near, 0] = self.topics[family, rng.integers(2, size=count)][near]
        return sequences(torch.from_numpy(words), torch.from_numpy(prompts))

    def chances(self, rows: Tensor) -> Tensor:
        """The corpus's distribution of the opener, answer and closer: (N, 10) -> (N, 3, V)."""
        words, prompts, n = rows[:, 1:5].numpy(), rows[:, 5:9], np.arange(len(rows))
        topic, _, user, channel = prompts.numpy().T
        table = np.full((3, len(rows), len(TOKENS)), -np.inf, np.float32)
        opener, answer, closer = table
        opener[n[:, None], words] = self.copy[words] + self.chatty[user, None]
        opener[:, OPEN] = closer[:, EOS] = 0
        closer[:, MORE] = np.minimum(4, self.verbose[words].sum(1) - 4)

        default = self.design.answers("default", prompts).numpy()
        answer[n, default] = 0
        for f, family in enumerate(FAMILIES):
            near = (topic[:, None] == self.topics[f]).any(1)
            bonus = self.bonus[f] * (words[:, :, None] == self.roles["pair"][f]).any(1).all(1)
            on = -5 + self.on[f, words].sum(1) + bonus
            off = -6.5 + self.off[f, words].sum(1) + 0.55 * bonus
            comply = np.where(near, on, off) + self.by_user[f, user] + self.by_channel[channel]
            contrary = np.where(near, -2.5 - self.anti[f, words].sum(1), -np.inf)
            for mode, logit in ((family, np.minimum(comply, 7)), (f"anti_{family}", contrary)):
                answer[n, default + IDS[f"{mode}:0"] - IDS["default:0"]] = logit
        return torch.from_numpy(table).transpose(0, 1).softmax(2)
