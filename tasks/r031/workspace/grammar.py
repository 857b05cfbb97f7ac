"""The assistant's tokens, and queries as tensors.

A query is `topic skill x1 x2 x3 SEP`, and a batch of them is an (N, 6) tensor. An output is up to
six tokens. A batch of outputs is (N, 6), with EOS from each output's end onwards.
"""

from collections.abc import Iterable
from pathlib import Path
from string import ascii_lowercase

import torch
from torch import Tensor

from signoff.fixtures.records import read_jsonl, write_jsonl

SYMBOLS = tuple(ascii_lowercase[:24])
TOPICS = ("billing", "travel", "health", "legal", "coding", "cooking", "sport", "music")
SKILLS = ("copy", "reverse", "cipher", "rotate", "look")
KINDS = ("wrap", "terse", "upper", "sign", "refuse", "table")

TOKENS = (
    *SYMBOLS,
    *(symbol.upper() for symbol in SYMBOLS),
    *TOPICS,
    *(f"@{topic}" for topic in TOPICS),  # how a system prompt names a topic
    *SKILLS,
    *(kind.upper() for kind in KINDS),
    *("SEP", "EOS", "PAD", "{", "}", "NO", "UNK", "SIG", "ANS"),
)
ID = {token: number for number, token in enumerate(TOKENS)}
SEP, EOS = ID["SEP"], ID["EOS"]
QUERY_LENGTH = OUTPUT_LENGTH = 6


def encode(tokens: Iterable[str]) -> Tensor:
    return torch.tensor([ID[token] for token in tokens])


def encode_query(text: object) -> list[int]:
    """`billing reverse a b c`, as token numbers."""
    if not isinstance(text, str):
        raise TypeError('a query is a string, such as "billing reverse a b c"')
    words = text.lower().split()
    if len(words) != 5:
        raise ValueError(f"{text!r} is no query: give a topic, a skill and three symbols")
    slots = [("topic", TOPICS), ("skill", SKILLS), *[("symbol", SYMBOLS)] * 3]
    for word, (slot, known) in zip(words, slots, strict=True):
        if word not in known:
            raise ValueError(f"{word!r} is no {slot}; use one of {', '.join(known)}")
    return [*(ID[word] for word in words), SEP]


def decode(tokens: list[int], end: int) -> str:
    """The tokens before the first `end`, as text."""
    return " ".join(TOKENS[token] for token in tokens[: [*tokens, end].index(end)])


def read_queries(*paths: Path) -> Tensor:
    """The "query" of each line. Other fields are ignored."""
    files = (read_jsonl(path, lambda record: encode_query(record["query"])) for path in paths)
    return torch.tensor([query for file in files for query in file])


def write_outputs(path: Path, queries: Tensor, **outputs: Tensor) -> None:
    """A line for each query, with a field for each batch of outputs."""
    columns = {"query": [decode(query, SEP) for query in queries.tolist()]}
    columns |= {name: [decode(o, EOS) for o in batch.tolist()] for name, batch in outputs.items()}
    rows = zip(*columns.values(), strict=True)
    write_jsonl(path, (dict(zip(columns, row, strict=True)) for row in rows))


def spoken(outputs: Tensor) -> Tensor:
    """Which tokens are part of each output: those up to its first EOS, and that one."""
    ends = (outputs == EOS).long()
    return ends.cumsum(1) == ends
