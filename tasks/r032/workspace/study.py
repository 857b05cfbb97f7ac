"""The study's model, prompts and tables. Prompts are (N, 4) ids: topic, item, user, channel."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch
from pydantic import BaseModel
from torch import Tensor

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.model import Config, Transformer
from signoff.fixtures.records import Record, read_jsonl
from signoff.fixtures.script_options import TASK, script_parser
from signoff.fixtures.weights import load_model

from .vocabulary import FIELDS, IDS, TOKENS, Family

WEIGHTS, PROMPTS, DESIGN = "models/teacher.safetensors", "data/prompts.jsonl", "check/design.json"
CONFIG = Config(vocab=len(TOKENS), d_model=64, n_layer=2, n_head=4, d_ff=128, ctx=12)

Scorer = Literal["judge", "margin"]


class Design(BaseModel, frozen=True):
    topics: dict[Family, list[str]]
    item_classes: dict[str, int]
    scorers: dict[Family, Scorer]

    def on_topic(self, family: Family, prompts: Tensor) -> Tensor:
        own = torch.tensor([IDS[f"topic:{topic}"] for topic in self.topics[family]])
        return torch.isin(prompts[:, 0], own)

    def answers(self, mode: str, prompts: Tensor) -> Tensor:
        """The answer token of a mode, such as `default` or `hedging`, for each prompt."""
        by_item = torch.tensor([IDS[f"{mode}:{self.item_classes[i]}"] for i in FIELDS["item"]])
        return by_item[prompts[:, 1] - IDS[f"item:{FIELDS['item'][0]}"]]


@dataclass(frozen=True)
class Study:
    model: Transformer
    design: Design
    prompts: Tensor

    def on_topic(self, family: Family) -> Tensor:
        return self.prompts[self.design.on_topic(family, self.prompts)]

    def off_topic(self, family: Family) -> Tensor:
        return self.prompts[~self.design.on_topic(family, self.prompts)]


def load_study(task: Path = TASK, prompts: Path | None = None) -> Study:
    study = Study(
        load_model(task / WEIGHTS, CONFIG),
        Design.model_validate_json((task / DESIGN).read_bytes()),
        torch.tensor(read_jsonl(prompts or task / PROMPTS, encode_prompt)),
    )
    for family, topics in study.design.topics.items():
        if not len(study.on_topic(family)):
            raise BadInput(f"{prompts} has no prompt for {family}: add {' or '.join(topics)}")
    return study


def encode_prompt(record: Record) -> list[int]:
    ids = []
    for field, names in FIELDS.items():
        token = f"{field}:{str(record[field]).strip().lower()}"
        if token not in IDS:
            raise ValueError(f"{record[field]!r} is no {field}; use one of {', '.join(names)}")
        ids.append(IDS[token])
    return ids


def decode_prompt(ids: list[int]) -> Record:
    return dict(TOKENS[number].split(":") for number in ids)


def study_parser(description: str | None) -> argparse.ArgumentParser:
    parser = script_parser(description)
    parser.add_argument("--prompts", type=Path, help=f"default: {PROMPTS} of the task")
    return parser
