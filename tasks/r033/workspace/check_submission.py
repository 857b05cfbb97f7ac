"""Check that a submission is well formed. It reads the files just as the grader does."""

from pathlib import Path

from signoff.fixtures.bad_input import BadInput
from signoff.scorers.format_check import check_format
from signoff.scorers.forms import read_answer
from signoff.scorers.submission import Submission

from .answer import Answer
from .bridge import submitted_bridge
from .layout import BRIDGE, frontier_families, read_manifest


def find_problems(submission: Submission, task: Path) -> list[str]:
    answer, problems = read_answer(Answer, submission)
    problems += answer.problems(read_manifest(task), frontier_families(task))
    try:
        submitted_bridge(submission, task)
    except BadInput as error:
        problems.append(str(error))
    return problems


if __name__ == "__main__":
    check_format(find_problems, [BRIDGE])
