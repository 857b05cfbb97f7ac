import shutil
import zipfile

import inspect_ai
import pytest
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.solver import solver

from signoff.fixtures.errors import SignoffError
from signoff.harness.record import EPISODE_KEY

ABOUT = {"signoff": {"scenario": "s", "title": "S", "size": "full", "salt_hash": ""}}


def test_a_sample_that_inspect_retried_counts_once(logs, reported):
    tries = []

    @solver
    def flaky():
        async def solve(state, generate):
            tries.append(state.sample_id)
            if state.sample_id == "b" and tries.count("b") == 1:
                raise RuntimeError("The provider is down.")
            return state

        return solve

    samples = [Sample("go", id=name) for name in "ab"]
    task = inspect_ai.Task(samples, solver=flaky(), metadata=ABOUT, continue_on_fail=True)
    inspect_ai.eval_set(task, str(logs), model="none", retry_wait=0.001, retry_cleanup=False)
    assert len(list(logs.glob("*.eval"))) == 2
    rows, warnings = reported()
    assert [(row["instance"], row["status"]) for row in rows] == [(n, "unscored") for n in "ab"]
    assert not warnings


def test_the_later_try_counts_whichever_file_is_newer(write_log, reported):
    write_log([0.5, 0.9], task_id="one", created="2030-01-01T10:30:00+00:00")
    write_log([0.5, "error"], task_id="one", created="2030-01-01T12:00:00+02:00", status="error")
    assert [row["reward"] for row in reported()[0]] == [0.5, 0.9]


def test_copies_of_a_log_count_once(write_log, logs, reported):
    path = write_log([0.5, 0.9])
    shutil.copy(path, logs / "copy.eval")
    merged = read_eval_log(path)
    merged.eval.task_id = "another"
    write_eval_log(merged, logs / "2030-01-01T00-00-00_task_another.json")
    rows, warnings = reported()
    assert (len(rows), warnings) == (2, [])


def test_a_rescored_copy_wins_over_one_that_was_never_scored(write_log, episode, reported):
    write_log([0.5], task_id="one")
    bare = episode(0, 0.5).model_copy(update={"scores": None})
    write_log([bare], task_id="one", edit=lambda log: setattr(log, "results", None))
    assert [row["reward"] for row in reported()[0]] == [0.5]


def test_samples_that_a_failed_run_never_reached_are_counted(write_log, boards, reported):
    write_log(
        [0.9, "error"], status="error", edit=lambda log: setattr(log.eval.config, "epochs", 2)
    )
    assert [row["status"] for row in reported()[0]] == ["submitted", "not run", "error", "not run"]
    assert boards()[0].lines[0].lower_bound("reward") == pytest.approx(0.225)


def test_unusable_logs_are_listed_with_the_reason(write_log, episode, logs, out, reported):
    good = write_log([0.5])
    future = episode(0, 1.0)
    future.store[EPISODE_KEY]["format"] = 99
    reasons = {
        write_log([1.0], status="started").name: "has not finished",
        write_log([1.0], status="cancelled").name: "was cancelled",
        write_log([1.0], metadata=None).name: "not a signoff task",
        write_log([]).name: "holds no episodes",
        write_log([future]).name: "newer signoff",
        "cut.eval": "damaged",
        "empty.eval": "damaged",
    }
    (logs / "cut.eval").write_bytes(good.read_bytes()[:500])
    (logs / "empty.eval").touch()
    rows, warnings = reported()
    assert [row["reward"] for row in rows] == [0.5]
    index = (out / "index.html").read_text()
    for name, reason in reasons.items():
        assert any(name in warning and reason in warning for warning in warnings)
        assert any(name in line and reason in line for line in index.splitlines())
    assert str(logs) not in index


def test_a_log_that_is_damaged_part_way_counts_not_at_all(write_log, out, reported):
    write_log([0.5])
    damaged = write_log([1.0] * 10)
    with zipfile.ZipFile(damaged, "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("samples/seed-9_epoch_1.json", "{")
    rows, warnings = reported()
    assert (len(rows), len(warnings), len(list((out / "episodes").iterdir()))) == (1, 1, 1)


def test_with_no_usable_log_the_error_says_why(write_log, out, reported):
    write_log([1.0], status="started")
    with pytest.raises(SignoffError, match=r"no signoff episode(.|\n)*has not finished"):
        reported()
    assert not out.exists()
