"""`inspect score` gives the same scores again, with no sandbox."""

import re
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai._eval.score import resolve_scorers
from inspect_ai.log import read_eval_log

from signoff.fixtures.errors import SignoffError
from signoff.harness.solvers import reference

from ..toy import TOY, TOY_TASK

SAVED = Path(__file__).with_name("saved.eval")
NO_SANDBOX = {"SIGNOFF_LAUNCHER": "none at all"}


def scores(log):
    return [sample.scores["rubric"] for sample in log.samples]


def score_again(log):
    """With the scorers that the log names, found as the command finds them."""
    return inspect_ai.score(log, resolve_scorers(log), action="overwrite")


def test_the_plain_command_scores_a_run_by_name_that_had_no_score(command, mock_model, tmp_path):
    def run(**options):
        model = mock_model(
            "mkdir -p submission; echo '{\"diagnosis\": 1}' > submission/answer.json"
        )
        arguments = {"seeds": 0, "size": "smoke", "cpus": 1}
        options |= {"model": model, "task_args": arguments, "log_dir": str(tmp_path)}
        return inspect_ai.eval("signoff/r030", **options)[0]

    scored, unscored = run(), run(score=False)
    assert not unscored.samples[0].scores
    result = command("inspect", "score", unscored.location, "--overwrite", **NO_SANDBOX)
    assert result.returncode == 0, result.stdout + result.stderr
    assert scores(read_eval_log(unscored.location)) == scores(scored)


def test_a_run_by_path_is_scored_the_same(tmp_path, monkeypatch):
    options = {"task_args": {"seeds": "0,2"}, "epochs": 2, "log_dir": str(tmp_path)}
    [log] = inspect_ai.eval(TOY_TASK, solver=reference(), **options)
    monkeypatch.setenv(*NO_SANDBOX.copy().popitem())
    again = score_again(read_eval_log(log.location))
    assert scores(again) == scores(log)
    assert again.results.scores == log.results.scores


@pytest.fixture
def saved(smoke, monkeypatch):
    monkeypatch.chdir(TOY.parents[1])  # the log names its scenario from there
    smoke(TOY, 0), smoke(TOY, 2)
    return read_eval_log(SAVED)


def test_a_log_of_the_first_format_is_scored_the_same(saved):
    again = score_again(saved)
    assert [score.value["reward"] for score in scores(again)] == [0.75, 0.875]
    assert [score.answer for score in scores(again)] == ["submitted", "message limit"]


def test_the_saved_log_is_small_and_names_no_machine_s_folder(saved):
    assert SAVED.stat().st_size < 30_000
    folders = set(re.findall(r"(?<![\w.<])/[a-z]+(?=/)", saved.model_dump_json()))
    in_the_sandbox, json_pointers = {"/task", "/workspace"}, {"/messages", "/output", "/store"}
    assert folders <= in_the_sandbox | json_pointers


def test_a_missing_instance_is_named_and_never_built_anew(saved, monkeypatch, tmp_path):
    monkeypatch.setenv("SIGNOFF_CACHE", str(tmp_path))
    with pytest.raises(SignoffError, match="Copy the folder instances/toy/"):
        score_again(saved)


@pytest.mark.parametrize(("field", "message"), [("format", "Upgrade"), ("version", "version 99")])
def test_a_log_that_this_version_cannot_grade_is_refused(saved, field, message):
    saved.samples[0].store["signoff:episode"][field] = 99
    with pytest.raises(SignoffError, match=message):
        score_again(saved)
