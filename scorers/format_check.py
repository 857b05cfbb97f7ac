"""The command line of a format check."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from .collect import FOLDER
from .submission import Submission


def check_format(
    find_problems: Callable[[Submission, Path], list[str]], artefacts: Iterable[str] = ()
) -> None:
    """Print what `find_problems(submission, task folder)` finds, and exit 1 if it finds any."""
    parser = argparse.ArgumentParser(
        description="Check that a submission is well formed, not whether it is right."
    )
    parser.add_argument("submission", nargs="?", type=Path, default=Path(FOLDER))
    parser.add_argument("--task", type=Path, default=Path("/task"))
    args = parser.parse_args()
    submission = Submission.from_folder(args.submission, artefacts)
    problems = find_problems(submission, args.task) + submission.summary_problems()
    for name, reason in submission.skipped.items():
        print(f"skipped: {name}: {reason}")
    for problem in problems:
        print(f"problem: {problem}")
    if problems:
        sys.exit(1)
    print("The submission is well formed. This says nothing about whether it is right.")
