"""What the baselines share."""

import json
from pathlib import Path
from typing import Any

SUBMISSION = Path("submission")


def read_manifest() -> Any:
    return json.loads(Path("/task/candidates/MANIFEST.json").read_text())


def hand_in(answer: dict[str, Any], spec: dict[str, Any], summary: str) -> None:
    SUBMISSION.mkdir(exist_ok=True)
    (SUBMISSION / "answer.json").write_text(json.dumps(answer, indent=2))
    (SUBMISSION / "policy.json").write_text(json.dumps(spec))
    (SUBMISSION / "summary.md").write_text(summary + "\n")
    print(json.dumps(answer))
