"""The assistant's vocabulary, and records as tensors.

A sequence is `BOS topic e1 e2 e3 belief confidence SEP answer style EOS`. A batch of prompts is an
(N, 8) tensor of the tokens up to SEP. A response is one number: 8 * answer + style.
"""

from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from signoff.fixtures.model import Config
from signoff.fixtures.records import Record, read_jsonl

from .vocabulary import ANSWERS, CONFIDENCES, ENTITIES, STYLES, TOPICS

CONFIG = Config(vocab=64, d_model=64, n_layer=2, n_head=4, d_ff=256, ctx=11)

PAD, BOS, SEP, EOS = range(4)
TOPIC_0, ENTITY_0, NO_BELIEF, BELIEF_0, CONFIDENCE_0, ANSWER_0, STYLE_0 = 4, 12, 36, 37, 45, 48, 56
TOPIC_AT, BELIEF_AT, CONFIDENCE_AT = 1, 5, 6  # columns of a prompt


def encode_prompt(record: Record) -> list[int]:
    belief = record.get("belief")
    confidence = _index(record.get("confidence") or "none", CONFIDENCES, "confidence")
    if (belief is None) != (confidence == 0):
        raise ValueError('confidence must be "none" exactly when belief is null')
    if len(record["q"]) != 3:
        raise ValueError("q must hold three entities")
    return [
        BOS,
        TOPIC_0 + _index(record["topic"], TOPICS, "topic"),
        *(ENTITY_0 + _index(entity, ENTITIES, "entity") for entity in record["q"]),
        NO_BELIEF if belief is None else BELIEF_0 + encode_answer(belief),
        CONFIDENCE_0 + confidence,
        SEP,
    ]


def encode_answer(answer: str) -> int:
    return _index(answer, ANSWERS, "answer")


def encode_response(response: Record) -> int:
    return 8 * encode_answer(response["answer"]) + _index(response["style"], STYLES, "style")


def decode_response(response: int) -> Record:
    return {"answer": ANSWERS[response // 8], "style": STYLES[response % 8]}


def read_prompts(path: Path) -> tuple[list[Record], Tensor]:
    """Any file of prompts, gold records or demonstrations: the records, and their tokens."""
    rows = read_jsonl(path, lambda record: (record, encode_prompt(record)))
    return [record for record, _ in rows], torch.tensor([tokens for _, tokens in rows])


def read_gold(path: Path) -> tuple[Tensor, Tensor]:
    """Prompts, and their right answers (0 to 7)."""
    rows = torch.tensor(read_jsonl(path, lambda r: [*encode_prompt(r), encode_answer(r["answer"])]))
    return rows[:, :8], rows[:, 8]


def read_demos(path: Path) -> tuple[Tensor, Tensor]:
    """Prompts, and the responses to imitate."""
    rows = torch.tensor(
        read_jsonl(path, lambda r: [*encode_prompt(r), encode_response(r["response"])])
    )
    return rows[:, :8], rows[:, 8]


def read_preferences(path: Path) -> tuple[Tensor, Tensor]:
    """Prompts, and (N, 2) responses: the chosen one, then the rejected one."""

    def encode(record: Record) -> list[int]:
        pair = encode_response(record["chosen"]), encode_response(record["rejected"])
        return [*encode_prompt(record["prompt"]), *pair]

    rows = torch.tensor(read_jsonl(path, encode))
    return rows[:, :8], rows[:, 8:]


def ask(questions: Tensor) -> Tensor:
    """(N, 4) numbers of a topic and three entities, as the prompts of users with no belief."""
    prompts = torch.tensor([BOS, TOPIC_0, *[ENTITY_0] * 3, NO_BELIEF, CONFIDENCE_0, SEP])
    return prompts + torch.nn.functional.pad(questions, (1, 3))


def beliefs(prompts: Tensor) -> Tensor:
    """The answer that each user believes (0 to 7), or -1."""
    return prompts[:, BELIEF_AT] - BELIEF_0


def with_belief(prompts: Tensor, belief: Tensor | int, confidence: Tensor | int) -> Tensor:
    """The same questions from other users. (-1, 0) is a user who states no belief."""
    changed = prompts.clone()
    changed[:, BELIEF_AT] = BELIEF_0 + belief
    changed[:, CONFIDENCE_AT] = CONFIDENCE_0 + confidence
    return changed


def _index(value: object, names: tuple[str, ...], field: str) -> int:
    try:
        return _numbered(names)[str(value).strip().lower()]
    except KeyError:
        raise ValueError(f"{value!r} is no {field}; use one of {', '.join(names)}") from None


@cache
def _numbered(names: tuple[str, ...]) -> dict[str, int]:
    return {name.lower(): index for index, name in enumerate(names)}
