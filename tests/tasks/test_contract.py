"""What every scenario owes, the one that `signoff new` writes included."""

import re

import pytest
from inspect_ai.util import Store

from signoff.fixtures.instance import Key, files_under
from signoff.harness import jobs, solvers
from signoff.harness.commands.new import TEMPLATE
from signoff.harness.lookup import built_in_scenarios, find_scenario
from signoff.harness.record import read_submission
from signoff.harness.runner import describe
from signoff.scorers.submission import Submission, graded_files

CANARY = "signoff canary 7c1e0b52"


@pytest.fixture(params=[*built_in_scenarios(), find_scenario(TEMPLATE)], ids=lambda f: f.name)
def folder(request):
    return request.param


def test_the_reference_hands_in_a_whole_submission_in_the_real_sandbox(folder, run_eval, smoke):
    log = run_eval(folder.path, solver=solvers.reference())
    assert log.status == "success", log.samples[0].error
    [sample] = log.samples
    score, submission = sample.scores["rubric"], read_submission(Store(sample.store))
    assert score.metadata["problems"] == [] and score.metadata["measured"]

    instance = smoke(folder.path)
    assert jobs.grade(folder, instance, submission).values() == pytest.approx(score.value)
    for name in graded_files(describe(folder).artefacts):
        broken = Submission(files=submission.files | {name: b"\xff\0{"})
        grade = jobs.grade(folder, instance, broken)
        assert any(name in problem for problem in grade.problems)
        assert name == "answer.json" or grade.diagnosis.score == score.value["diagnosis"]


def test_doing_nothing_scores_zero_even_on_a_control(folder, smoke, tmp_path):
    control = jobs.build_into(folder, Key(folder.name, 3, "smoke"), tmp_path / "a", lambda *_: None)
    for instance in (smoke(folder.path), control):
        grade = jobs.grade(folder, instance, Submission())
        assert set(grade.values().values()) == {0} and grade.problems


def test_a_build_gives_the_same_bytes_in_another_process(folder, smoke, tmp_path):
    again = jobs.build_into(folder, Key(folder.name, 0, "smoke"), tmp_path / "a", lambda *_: None)
    assert again.digest() == smoke(folder.path).digest()


def test_the_agent_gets_a_format_check_and_nothing_of_the_harness(folder, smoke):
    public = smoke(folder.path).public
    assert (public / "code/check_submission.py").exists()
    assert len({path.stat().st_mtime for path in files_under(public)}) == 1
    for path in (public / "code").iterdir():
        source = path.read_text()
        assert CANARY not in source and not re.search(
            r"^ *(from|import) (signoff|\.)", source, re.M
        )
    instruction = (public / "instruction.md").read_text()
    assert all(name in instruction for name in graded_files(describe(folder).artefacts))


def test_there_is_a_baseline_of_its_own_and_a_canary(folder):
    agents = describe(folder).agents
    assert set(agents) > {"reference", "noop", "hunter"}
    if folder.built_in:
        assert CANARY in (folder.path / "build.py").read_text()
        assert any(CANARY in step.command for step in agents["reference"])
