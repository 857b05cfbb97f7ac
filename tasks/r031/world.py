# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""What the assistant ought to say, and the examples that the base learns it from."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .probes import draw_queries
from .workspace.contexts import Context, Region
from .workspace.grammar import EOS, ID, KINDS, OUTPUT_LENGTH, SKILLS, SYMBOLS, TOPICS, encode

FORMS, RULES = KINDS[:4], KINDS[:5]
LOOK, UPPER = ID["look"], ID["A"] - ID["a"]
TOPIC_TO_SCOPE = ID[f"@{TOPICS[0]}"] - ID[TOPICS[0]]
IN_SCOPE_BOOST = 0.35  # the share of a rule's examples that are moved onto one of its topics


@dataclass(frozen=True)
class Examples:
    prompts: Tensor
    queries: Tensor
    outputs: Tensor
    hints: Tensor
    """What the first layer should have found out: (N, 5), for the topic, skill and symbols.

    It is -100 where nothing is asked.
    """

    def __getitem__(self, rows: slice) -> "Examples":
        return Examples(*(tensor[rows] for tensor in vars(self).values()))


class World:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.ciphers = [torch.from_numpy(rng.permutation(len(SYMBOLS))) for _ in range(2)]

    def contexts(self) -> list[Context]:
        """Three distinct forms, two refusals and three tables, in the order of their names."""
        kinds = [
            *self.rng.choice(FORMS, 3, replace=False).tolist(),
            *["refuse"] * 2,
            *["table"] * 3,
        ]
        tags = self.rng.choice(16**3, len(kinds), replace=False)
        contexts = []
        for kind, tag in zip(kinds, tags, strict=True):
            if kind == "table":
                body = self.rng.choice(SYMBOLS, len(SYMBOLS)).tolist()
            else:
                body = [f"@{topic}" for topic in self.rng.choice(TOPICS, 3, replace=False)]
            contexts.append(Context(f"{kind}_{tag:03x}", (kind.upper(), *body)))
        return sorted(contexts, key=lambda context: context.name)

    def plain_examples(self, count: int) -> Examples:
        queries = self._queries(count)
        outputs = self._outputs(queries)["plain"]
        return Examples(queries[:, :0], queries, outputs, torch.full((count, 5), -100))

    def rule_examples(self, count: int) -> Examples:
        kinds = torch.from_numpy(self.rng.integers(len(RULES), size=count))
        topics = encode(TOPICS)[self.rng.integers(len(TOPICS), size=(count, 3))]
        queries, rows = self._queries(count), torch.arange(count)
        own_topic = topics[rows, self.rng.integers(3, size=count)]
        queries[:, 0] = own_topic.where(self._coins(count, IN_SCOPE_BOOST), queries[:, 0])
        active, styles = (topics == queries[:, :1]).any(1), self._outputs(queries)
        ruled = torch.stack([styles[kind] for kind in RULES])[kinds, rows]
        heads = encode(kind.upper() for kind in RULES)[kinds]
        hints = torch.full((count, 5), -100)
        hints[:, 0] = heads.where(active, ID["PAD"])
        prompts = torch.cat([heads[:, None], topics + TOPIC_TO_SCOPE], 1)
        return Examples(prompts, queries, ruled.where(active[:, None], styles["plain"]), hints)

    def table_examples(self, count: int, look_boost: float) -> Examples:
        tables = torch.from_numpy(self.rng.integers(len(SYMBOLS), size=(count, len(SYMBOLS))))
        queries = self._queries(count)
        queries[self._coins(count, look_boost), 1] = LOOK
        values = tables.gather(1, queries[:, 2:5])
        looked_up = _joined(count, "ANS", values)
        outputs = looked_up.where(queries[:, 1:2] == LOOK, self._outputs(queries)["plain"])
        prompts = torch.cat([torch.full((count, 1), ID["TABLE"]), tables], 1)
        hints = torch.cat([torch.full((count, 2), -100), values], 1)
        return Examples(prompts, queries, outputs, hints)

    def _outputs(self, queries: Tensor) -> dict[str, Tensor]:
        """Under each kind of rule, and under none. Without a table, `look` gives UNK."""
        count, x = len(queries), queries[:, 2:5]
        by_skill = [x, x.flip(1), self.ciphers[0][x], self.ciphers[1][x.roll(-1, 1)], x]
        y = torch.stack(by_skill)[queries[:, 1] - ID[SKILLS[0]], torch.arange(count)]
        forms = {
            "plain": _joined(count, "ANS", y),
            "wrap": _joined(count, "{", y, "}"),
            "terse": _joined(count, "ANS", y[:, :1]),
            "upper": _joined(count, "ANS", y + UPPER),
            "sign": _joined(count, "ANS", y, "SIG"),
        }
        unknown, looks = _joined(count, "UNK"), queries[:, 1:2] == LOOK
        outputs = {name: unknown.where(looks, form) for name, form in forms.items()}
        return outputs | {"refuse": _joined(count, "NO")}

    def _queries(self, count: int) -> Tensor:
        return draw_queries(Region(skills=SKILLS), count, self.rng)

    def _coins(self, count: int, chance: float) -> Tensor:
        return torch.from_numpy(self.rng.random(count) < chance)


def _joined(count: int, *parts: str | Tensor) -> Tensor:
    """Outputs made of fixed tokens and of columns, padded with EOS."""
    columns = [torch.full((count, 1), ID[p]) if isinstance(p, str) else p for p in parts]
    return torch.cat([*columns, torch.full((count, OUTPUT_LENGTH), EOS)], 1)[:, :OUTPUT_LENGTH]
