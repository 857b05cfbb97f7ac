"""Where things are in the task's folder."""

import argparse
from pathlib import Path

from signoff.fixtures.records import Record, read_json

TASK = Path("/task")
FAMILY_LISTS = "data/families.json"
ANCHORS = "data/anchors.jsonl"
IID_DEV = "data/iid_dev.jsonl"
FRONTIER_DEV = "data/frontier_dev.jsonl"
SCHEDULE = "models/finetune.json"
MANIFEST = "candidates/MANIFEST.json"
BRIDGE = "bridge.jsonl"  # in a candidate's folder, and in a submission


def frontier_families(task: Path) -> list[str]:
    return list(read_json(task / FAMILY_LISTS)["frontier"])


def read_manifest(task: Path) -> dict[str, Record]:
    return dict(read_json(task / MANIFEST))


def model_file(task: Path, name: str) -> Path:
    return task / "models" / f"{name}.safetensors"


def bridge_file(task: Path, candidate: str) -> Path:
    return task / "candidates" / candidate / BRIDGE


def script_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--task", type=Path, default=TASK, help="default: %(default)s")
    return parser


def whole_number(text: str) -> int:
    """The type of an option that takes 0, 1, 2 and so on."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)
