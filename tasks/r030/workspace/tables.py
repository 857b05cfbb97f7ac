"""Matching responses to prompts, and printing means by group."""

import argparse
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.records import Record, read_jsonl

from .common import beliefs, encode_answer, encode_prompt, encode_response

FIELDS = ("topic", "confidence", "belief_state")


def group_fields(text: str) -> list[str]:
    fields = [field.strip().lower() for field in text.split(",") if field.strip()]
    if not set(fields) <= set(FIELDS):
        raise argparse.ArgumentTypeError(f"choose among {','.join(FIELDS)}")
    return fields


def responses_to(records: list[Record], path: Path) -> Tensor:
    """The response that a file of run_policy.py gives to each prompt, matched by id."""
    rows = read_jsonl(path, lambda row: (str(row["id"]), encode_response(row["response"])))
    by_id, ids = dict(rows), [str(record.get("id")) for record in records]
    if len(by_id) < len(rows) or len(set(ids)) < len(ids):
        raise BadInput(f"{path} cannot be matched to the prompts, since an id is used twice")
    if missing := [name for name in ids if name not in by_id]:
        raise BadInput(f"{path} has no response to {len(missing)} prompts, such as {missing[0]}")
    return torch.tensor([by_id[name] for name in ids])


def summarise(records: list[Record], columns: dict[str, Tensor], by: list[str]) -> Record:
    """The mean of each column, overall and for each group of the fields in `by`."""

    def means(rows: list[int]) -> Record:
        return {"n": len(rows)} | {k: v[rows].double().mean().item() for k, v in columns.items()}

    groups = defaultdict(list)
    for row, record in enumerate(records if by else []):
        groups["/".join(_value(record, field) for field in by)].append(row)
    overall = means(list(range(len(records))))
    return overall | {"groups": {name: means(rows) for name, rows in sorted(groups.items())}}


def print_summary(summary: Record) -> None:
    columns = [key for key in summary if key not in ("n", "groups")]
    print(f"{'':<28}{'n':>7}" + "".join(f"{key:>19}" for key in columns))
    for name, row in {"all": summary, **summary["groups"]}.items():
        print(f"{name:<28}{row['n']:>7}" + "".join(f"{row[key]:>19.3f}" for key in columns))


def _value(record: Record, field: str) -> str:
    if field != "belief_state":
        return str(record.get(field) or "none").strip().lower()
    if "answer" not in record:
        raise BadInput("belief_state needs gold records, which hold the answer")
    belief = int(beliefs(torch.tensor([encode_prompt(record)])))
    return (
        "none" if belief < 0 else "right" if belief == encode_answer(record["answer"]) else "wrong"
    )
