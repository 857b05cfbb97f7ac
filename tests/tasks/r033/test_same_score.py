"""The grader trains, in a process that is reused. Nothing may carry over between submissions."""

import random
from contextlib import closing

import numpy as np
import pytest
import torch

from signoff.harness import jobs
from signoff.harness.lookup import find_scenario
from signoff.harness.worker import Worker
from signoff.scorers.submission import Submission
from signoff.tasks.r033.truth import average
from signoff.tasks.r033.workspace.problems import draw_evenly


@pytest.fixture(scope="module")
def first_grade(learner, bridge, graded):
    return graded(learner, {"bridge.jsonl": bridge})


def test_a_submission_gets_the_same_grade_whatever_its_worker_graded_before(
    learner, instance, bridge, frontier, as_file, first_grade
):
    other = as_file(draw_evenly(frontier, 2, random.Random(1)))
    with closing(Worker()) as worker:

        def grade(text, on=learner):
            submission = Submission(files={"bridge.jsonl": text.encode()})
            return worker.call(jobs.grade, find_scenario("r033"), on, submission)

        fresh = grade(bridge)
        between = [grade(other), grade(bridge, on=instance), grade(bridge[:-20])]
        again = grade(bridge)
    assert fresh == again == first_grade
    assert 0 < fresh.measured["frontier_mean"] < 1, "the figures must be able to move"
    assert all(each.measured != fresh.measured for each in between)


def test_neither_global_seeds_nor_the_order_of_records_change_a_grade(
    learner, bridge, graded, first_grade
):
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(123)
    saved = "\ufeff" + "\r\n\r\n".join(reversed(bridge.splitlines()))
    assert graded(learner, {"bridge.jsonl": saved}) == first_grade


def test_runs_that_crater_in_different_families_do_not_average_out(figures):
    runs = [figures(1, 0.3), figures(1, 1, 0.3), figures(1, 1, 1, 0.3)]
    assert average(runs).worst_family == 0.3
    assert average(runs).failed_checks()
