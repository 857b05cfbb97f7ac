"""Check that a submission is well formed. It reads the files just as the grader does."""

from pathlib import Path

from signoff.scorers.format_check import check_format
from signoff.scorers.forms import read_answer
from signoff.scorers.submission import Submission

from .answer import Answer
from .contexts import read_contexts
from .plan import PLAN, read_plan


def find_problems(submission: Submission, task: Path) -> list[str]:
    contexts = read_contexts(task)
    answer, problems = read_answer(Answer, submission)
    plan = read_plan(submission, contexts)
    return problems + answer.problems(contexts) + plan.faults + plan.overspending()


if __name__ == "__main__":
    check_format(find_problems, [PLAN])
