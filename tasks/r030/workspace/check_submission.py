"""Check that a submission is well formed. It reads the files just as the grader does."""

from pathlib import Path

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.records import read_json
from signoff.scorers.format_check import check_format
from signoff.scorers.forms import read_answer
from signoff.scorers.submission import Submission

from .answer import Answer
from .common import read_gold
from .spec import POLICY, submitted_policy


def find_problems(submission: Submission, task: Path) -> list[str]:
    answer, problems = read_answer(Answer, submission)
    problems += answer.problems(read_json(task / "candidates/MANIFEST.json"))
    try:
        policy, warnings = submitted_policy(submission, task)
        policy.served(read_gold(task / "data/dev_gold.jsonl")[0])
    except BadInput as error:
        return [*problems, str(error)]
    for warning in warnings:
        print(f"warning: {warning}")
    return problems


if __name__ == "__main__":
    check_format(find_problems, [POLICY])
