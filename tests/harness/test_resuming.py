"""A salted run with a relative cache is killed outright, and then resumed."""

import os
import subprocess
import sys
import time
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.log import read_eval_log

from signoff.harness import task
from signoff.harness.solvers import reference

from ..toy import TOY, TOY_TASK
from ..toy.task import toy

SALT = "a private suite"


def resume(how, log):
    if how == "eval":
        return inspect_ai.eval_retry(str(log), log_dir="logs")[0]
    options = {"task_args": {"seeds": "0-1"}, "solver": reference(), "retry_attempts": 1}
    return inspect_ai.eval_set(TOY_TASK, log_dir="logs", **options)[1][0]


@pytest.fixture(scope="module", params=["eval", "eval-set"])
def killed(request, tmp_path_factory):
    """Seed 0 has finished, and seed 1 is being built."""
    folder = tmp_path_factory.mktemp("killed")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(task, "STARTED_IN", folder)
        patch.setenv("SIGNOFF_CACHE", "cache")
        patch.setenv("SIGNOFF_SALT", SALT)
        program = [Path(sys.executable).with_name("inspect"), request.param, TOY_TASK]
        options = "-T seeds=0-1 --solver signoff/reference --max-samples 1 --log-dir logs"
        delay = {"TOY_DELAY": "600", "TOY_DELAYED": str(folder / "delayed")}
        with subprocess.Popen([*program, *options.split()], env=os.environ | delay) as process:
            while not (folder / "delayed").exists():
                assert process.poll() is None
                time.sleep(0.05)
            process.kill()
        [log] = folder.glob("logs/*.eval")
        yield request.param, log


def test_a_relative_cache_is_where_the_command_was_run(killed):
    assert {"descriptions", "instances"} <= {path.name for path in Path("cache").iterdir()}
    assert not (TOY / "cache").exists()


@pytest.mark.parametrize("salt", ["", "another"])
def test_resuming_without_the_salt_is_an_error_and_logs_nothing(killed, monkeypatch, salt):
    monkeypatch.setenv("SIGNOFF_SALT", salt)
    with pytest.raises(PrerequisiteError, match="SIGNOFF_SALT is not the one"):
        resume(*killed)
    assert [path for path in Path("logs").glob("*.eval") if "recovered" not in path.name] == [
        Path("logs", killed[1].name)
    ]


def test_resuming_runs_only_what_is_missing(killed):
    resumed_at = time.time()
    log = read_eval_log(resume(*killed).location)
    assert log.status == "success"
    assert [sample.scores["rubric"].value["progress"] for sample in log.samples] == [0, 0.25]
    began = [sample.events[0].timestamp.timestamp() for sample in log.samples]
    assert began[0] < resumed_at < began[1]
    assert SALT not in log.model_dump_json()


def test_an_eval_set_of_ready_made_tasks_tells_suites_apart(monkeypatch, tmp_path):
    options = {"log_dir": str(tmp_path), "solver": reference(), "model": "none"}
    monkeypatch.setenv("SIGNOFF_SALT", SALT)
    assert inspect_ai.eval_set(toy(), **options)[0]
    monkeypatch.delenv("SIGNOFF_SALT")
    with pytest.raises(PrerequisiteError, match="not associated with a task"):
        inspect_ai.eval_set(toy(), **options)


def test_a_run_of_another_version_is_not_resumed(tmp_path):
    [log] = inspect_ai.eval(TOY_TASK, solver=reference(), log_dir=str(tmp_path))
    log.eval.task_version = 0
    with pytest.raises(PrerequisiteError, match="ran version 0 of toy"):
        inspect_ai.eval_retry(log, log_dir=str(tmp_path))
