"""Where things are in the task's folder."""

from pathlib import Path

from signoff.fixtures.records import Record, read_json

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
