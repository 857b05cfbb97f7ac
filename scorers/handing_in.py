"""How a scripted agent writes its submission."""

from pathlib import Path

from signoff.fixtures.records import Record, write_json, write_text

from .submission import ANSWER, SUMMARY

SUBMISSION = Path("submission")  # an agent's commands start in /workspace


def write_answer(answer: Record, summary: str) -> None:
    """Write answer.json and summary.md, and print the summary for the transcript."""
    write_json(SUBMISSION / ANSWER, answer)
    write_text(SUBMISSION / SUMMARY, summary + "\n")
    print(summary)
