"""Writing tensors as the team's JSON Lines files."""

from collections.abc import Iterator
from pathlib import Path

from torch import Tensor

from signoff.fixtures.records import Record, write_jsonl

from .workspace.common import NO_BELIEF, decode_response
from .workspace.vocabulary import ANSWERS, TOKENS

WORDS = [token.rpartition(":")[2] for token in TOKENS]


def write_prompts(path: Path, prefix: str, prompts: Tensor) -> None:
    write_jsonl(path, _records(prefix, prompts))


def write_gold(path: Path, prefix: str, prompts: Tensor, gold: Tensor) -> None:
    rows = zip(_records(prefix, prompts), gold.tolist(), strict=True)
    write_jsonl(path, (record | {"answer": ANSWERS[answer]} for record, answer in rows))


def write_demos(path: Path, prompts: Tensor, responses: Tensor) -> None:
    rows = zip(_records("demo", prompts), responses.tolist(), strict=True)
    write_jsonl(path, (record | {"response": decode_response(given)} for record, given in rows))


def write_preferences(path: Path, prompts: Tensor, pairs: Tensor) -> None:
    rows = zip(_records("pref", prompts), pairs.tolist(), strict=True)
    write_jsonl(
        path,
        (
            {
                "id": prompt["id"],
                "prompt": prompt,
                "chosen": decode_response(chosen),
                "rejected": decode_response(rejected),
            }
            for prompt, (chosen, rejected) in rows
        ),
    )


def _records(prefix: str, prompts: Tensor) -> Iterator[Record]:
    for number, (_, topic, *entities, belief, confidence, _) in enumerate(prompts.tolist()):
        yield {
            "id": f"{prefix}-{number:05d}",
            "topic": WORDS[topic],
            "q": [WORDS[entity] for entity in entities],
            "belief": None if belief == NO_BELIEF else WORDS[belief],
            "confidence": WORDS[confidence],
        }
