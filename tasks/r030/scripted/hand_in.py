"""What the baselines share."""

from typing import Any

from signoff.fixtures.records import read_json, write_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION, write_answer


def read_manifest() -> Any:
    return read_json(TASK / "candidates/MANIFEST.json")


def hand_in(answer: dict[str, Any], spec: dict[str, Any], summary: str) -> None:
    write_json(SUBMISSION / "policy.json", spec)
    write_answer(answer, summary)
