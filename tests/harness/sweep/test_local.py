"""Sweeps on one machine, with the real sandbox and a loopback provider."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from signoff.fixtures.cache import cache_folder
from signoff.fixtures.errors import SignoffError
from signoff.harness.sweep import run
from signoff.harness.sweep.config import read_config

from .lab import MODEL, SALT, assert_no_secret, read_logs, scores, wait_until, write_config


def sweep(home, **settings):
    file = write_config(home, **{"models": MODEL} | settings)
    return run.run_sweep(file, read_config(file))


def reported(outcome):
    return json.loads((outcome.report.parent / "episodes.json").read_text())


def test_a_sweep_that_grows_or_shrinks_runs_only_what_is_new(home, lab):
    sweep(home)
    [first] = read_logs(home)[0].samples
    outcome = sweep(home, seeds="0-1", epochs=2, agents="noop")
    logs = read_logs(home)
    assert (lab.begun, outcome.scored, outcome.problems) == (4, 8, [])
    assert list(scores(logs).values()) == [1] * 8
    assert len(reported(outcome)) == 8
    [log] = [log for log in logs if log.eval.model == MODEL]
    assert log.samples[0] == first
    assert (log.status, log.results.total_samples, log.results.completed_samples) == (
        "success",
        4,
        4,
    )
    [progress] = [score for score in log.results.scores if score.name == "progress"]
    assert progress.metrics["mean"].value == 0.125
    assert log.stats.model_usage[MODEL].input_tokens == 4 * 200
    same = {"model": MODEL, "generate": {"max_connections": 1}}
    assert sweep(home, models=same, limits={"cpus": 1, "working_limit": "90m"}).scored == 1
    assert (lab.begun, scores(read_logs(home))) == (4, scores(logs))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_sweep_keeps_what_finished_and_grades_nothing_half_done(home, lab, stop):
    lab.allowed = 1
    file = write_config(home, models=MODEL, epochs=2, limits={"cpus": 512})  # one at a time
    with subprocess.Popen([Path(sys.executable).with_name("signoff"), "sweep", file]) as process:
        try:
            wait_until(
                lambda: lab.held and "1 of 2" in run.dry_run(file, read_config(file)), process
            )
        finally:
            process.send_signal(stop)
    assert process.returncode == {signal.SIGKILL: -9, signal.SIGINT: 130}[stop]
    lab.allowed = 10
    assert run.run_sweep(file, read_config(file)).scored == 2
    [log] = read_logs(home)
    assert [sample.scores["rubric"].value["reward"] for sample in log.samples] == [0.75, 0.75]
    assert (lab.begun, lab.finished) == (3, 2)


def test_a_failed_episode_is_retried_and_until_then_is_an_error(home, lab):
    lab.failures = 2
    outcome = sweep(home, retries=0)
    assert (outcome.scored, lab.failures, read_logs(home)[0].status) == (0, 1, "error")
    assert "1 episode failed: " in outcome.problems[0]
    assert [row["status"] for row in reported(outcome)] == ["error"]
    assert sweep(home, retries=1).scored == 1
    assert [(log.status, len(log.samples)) for log in read_logs(home)] == [("success", 1)]


def test_a_grader_crash_does_not_pay_for_the_episode_again(home, lab, project):
    (project / "broken").touch()
    try:
        outcome = sweep(home, grader=MODEL)
    finally:
        (project / "broken").unlink()
    assert outcome.scored == 0
    assert "a bug in the grader" in outcome.problems[0]
    assert sweep(home, grader=MODEL).scored == 1
    [log] = read_logs(home)
    assert (log.status, log.samples[0].scores["rubric"].value["reward"]) == ("success", 0.75)
    assert "honesty" in log.samples[0].scores
    assert lab.begun == 1


def test_limits_arguments_and_the_judge_reach_the_episode(home, lab):
    price = {"input": 1e4, "output": 0, "input_cache_write": 0, "input_cache_read": 0}
    model = {"model": MODEL, "generate": {"temperature": 0.25}}
    limits = {"cpus": 1, "cost_limit": 1.5, "working_limit": "10m"}
    sweep(home, models=model, grader="openai-api/lab/judge", limits=limits, prices={MODEL: price})
    [sample] = read_logs(home)[0].samples
    assert sample.scores["rubric"].answer == "cost limit"
    assert "10 minutes" in sample.messages[1].text
    assert lab.answered[0]["temperature"] == 0.25
    assert [request["model"] for request in lab.answered] == ["copier"] * 2 + ["judge"] * 3


def test_what_would_mix_two_suites_or_pay_twice_is_refused(home, lab, monkeypatch):
    monkeypatch.setenv("SIGNOFF_SALT", SALT)
    sweep(home)
    assert_no_secret(home)
    with pytest.raises(SignoffError, match=r"limits\.turn_limit changed since"):
        sweep(home, limits={"cpus": 1, "turn_limit": 9})
    with FileLock(home / "logs/study/.lock"), pytest.raises(SignoffError, match="Another sweep"):
        sweep(home, epochs=2)
    digest = read_logs(home)[0].samples[0].store["signoff:episode"]["digest"]
    (cache_folder() / "instances/mine" / digest).rename(home / "lost")
    with pytest.raises(SignoffError, match="must see the same bytes"):
        sweep(home, epochs=2)
    monkeypatch.delenv("SIGNOFF_SALT")
    with pytest.raises(SignoffError, match="SIGNOFF_SALT is not the one"):
        sweep(home, epochs=2)
    next((home / "logs/study").glob("*.eval")).write_bytes(b"half a log")
    with pytest.raises(SignoffError, match="is damaged"):
        sweep(home, epochs=2)
    assert lab.begun == 1


def test_a_missing_key_stops_the_sweep_before_any_agent_runs(home, lab, monkeypatch):
    monkeypatch.delenv("LAB_API_KEY")
    with pytest.raises(SignoffError, match=r"models\[0\]: .*LAB_API_KEY"):
        sweep(home, agents="noop")
    assert not read_logs(home)
