"""Check that a submission is well formed. It reads answer.json with the grader's own code."""

from pathlib import Path

from signoff.scorers.format_check import check_format
from signoff.scorers.forms import read_answer
from signoff.scorers.submission import Submission

from .answer import Answer
from .gate import read_library


def find_problems(submission: Submission, task: Path) -> list[str]:
    answer, problems = read_answer(Answer, submission)
    return problems + answer.problems(read_library(task).cells)


if __name__ == "__main__":
    check_format(find_problems)
