"""However an episode ends, its work is graded or it is an error. It is never a false 0."""

import base64
import math
from statistics import stdev

import pytest
from inspect_ai import score
from inspect_ai.model import get_model
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

from signoff.harness import episode
from signoff.harness.scorer import rubric
from signoff.harness.solvers import reference

from ..toy import TOY
from ..toy.scenario import HAND_IN

REWRITE = """(i=0; while :; do i=$((i + 1)); echo $i > new; mv new before
echo "{\\"number\\": $((i % 2))}" > new; mv new answer.json; echo $i > new; mv new later
done) > /dev/null 2>&1 &
until [ -e later ]; do sleep 0.01; done"""


@solver
def by_seed(*commands):
    """An agent of the user's own. None stands for a crash."""

    async def solve(state, generate):
        await sandbox().exec(["bash", "-c", f"{HAND_IN}\n{commands[state.metadata['seed']]}"])
        if commands[state.metadata["seed"]] is None:
            raise RuntimeError("a bug in the agent")
        return state

    return solve


@pytest.mark.parametrize(
    ("limit", "value"), [("message", 5), ("token", 250), ("turn", 2), ("working", 3), ("time", 3)]
)
def test_what_the_agent_left_at_a_limit_is_graded(run_eval, mock_model, limit, value):
    # Grading takes longer than the half of --time-limit that Inspect allows it.
    first = HAND_IN + "; touch slow" * (limit == "time")
    waits = ["sleep 100" if limit in ("working", "time") else "true"] * 5
    log = run_eval(TOY, model=mock_model(first, *waits), **{f"{limit}_limit": value})
    [sample] = log.samples
    assert (log.status, sample.limit.type) == ("success", limit)
    assert sample.scores["rubric"].answer == f"{limit} limit"
    assert sample.scores["rubric"].value["diagnosis"] == 1


def test_a_build_longer_than_the_limits_costs_the_agent_nothing(run_eval, monkeypatch, tmp_path):
    monkeypatch.setenv("SIGNOFF_SALT", "so that it is built now")
    monkeypatch.setenv("TOY_DELAY", "4")
    monkeypatch.setenv("TOY_DELAYED", str(tmp_path / "delayed"))
    [sample] = run_eval(TOY, 1, solver=reference(), working_limit=3, time_limit=3).samples
    assert sample.total_time > 4
    assert sample.scores["rubric"].answer == "submitted"


@pytest.fixture(scope="module")
def mixed(run_eval):
    return run_eval(TOY, "0-3", solver=by_seed(REWRITE, None, "touch crash", "true"))


def test_an_error_ends_only_its_own_sample(mixed):
    assert mixed.status == "error"
    assert [bool(sample.error) for sample in mixed.samples] == [False, True, True, False]
    assert mixed.samples[1].store["signoff:episode"]["ending"]["kind"] == "error"
    assert mixed.samples[3].scores["rubric"].value["diagnosis"] == 1


def test_a_grader_crash_is_an_error_and_the_submission_is_kept(mixed):
    crashed = mixed.samples[2]
    assert "a bug in the grader" in crashed.error.message
    assert not crashed.scores
    assert "answer.json" in crashed.store["signoff:submission"]["files"]


def test_one_snapshot_is_graded_and_it_is_the_one_in_the_log(mixed):
    sample = mixed.samples[0]
    stored = sample.store["signoff:submission"]["files"]
    files = {name: base64.urlsafe_b64decode(data) for name, data in stored.items()}
    assert int(files["before"]) - int(files["later"]) in (0, 1)
    assert sample.scores["rubric"].value["diagnosis"] == (b"0" in files["answer.json"])


def test_the_agent_s_processes_are_gone_before_anything_is_collected(run_eval, monkeypatch):
    collect, seen = episode._collect, []

    async def look_first(description):
        seen.append((await sandbox().exec(["bash", "-c", "cat /proc/[0-9]*/comm"])).stdout)
        return await collect(description)

    monkeypatch.setattr(episode, "_collect", look_first)
    run_eval(TOY, solver=by_seed("setsid sleep 100 > /dev/null 2>&1 & sleep 0.1"))
    assert "python" in seen[0]
    assert "sleep" not in seen[0]


def test_a_failed_episode_stays_unscored_when_the_log_is_scored_again(mixed):
    log = mixed.model_copy(update={"samples": [mixed.samples[1], mixed.samples[3]]})
    again = score(log, rubric(str(TOY)), action="overwrite")
    assert math.isnan(again.samples[0].scores["rubric"].value)
    [diagnosis] = [result for result in again.results.scores if result.name == "diagnosis"]
    assert diagnosis.metrics["mean"].value == 1


def test_a_timeout_of_the_provider_does_not_pass_for_a_submission(run_eval):
    def time_out(*_):
        raise TimeoutError("no reply")

    model = get_model("mockllm/model", custom_outputs=time_out, memoize=False)
    log = run_eval(TOY, model=model)
    assert log.status == "error"
    assert not log.samples[0].scores


def test_epochs_of_one_instance_do_not_narrow_the_error(run_eval):
    log = run_eval(TOY, "0,2,3", solver=reference(), epochs=2)
    [progress] = [result for result in log.results.scores if result.name == "progress"]
    assert len(log.samples) == 6
    assert progress.metrics["stderr"].value == pytest.approx(stdev([0, 0.5, 0.75]) / math.sqrt(3))
