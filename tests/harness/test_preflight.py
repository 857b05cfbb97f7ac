"""A run that cannot work gives one message, before it builds or logs anything."""

import inspect_ai
import pytest
from inspect_ai._util.error import PrerequisiteError

from signoff.harness.solvers import noop

from ..toy import TOY
from ..toy.task import toy

MOCK = {"model": "mockllm/model"}
CASES = {
    "no Anthropic key": ({"model": "anthropic/claude-sonnet-4-5"}, {}, "ANTHROPIC_API_KEY"),
    "no OpenAI key": ({"model": "openai/gpt-5"}, {}, "OPENAI_API_KEY"),
    "no key for the judge": (MOCK | {"model_roles": {"grader": "openai/gpt-5"}}, {}, "OPENAI_API"),
    "no model": ({}, {}, "No model was given"),
    "seeds": (MOCK | {"task_args": {"seeds": "3-1"}}, {}, "seeds is '3-1'"),
    "size": (MOCK | {"task_args": {"size": "big"}}, {}, "size is 'big'"),
    "cpus": (MOCK | {"task_args": {"cpus": 0}}, {}, "cpus is 0"),
    "cache": (MOCK, {"SIGNOFF_CACHE": f"{__file__}/cache"}, "Cannot write to the instance cache"),
    "no sandbox": (MOCK, {"SIGNOFF_LAUNCHER": "bubblewrap", "PATH": ""}, "is not installed"),
    "local": (MOCK | {"sandbox": "local"}, {}, "`local` sandbox is refused"),
}


@pytest.mark.parametrize("run", [inspect_ai.eval, inspect_ai.eval_set])
@pytest.mark.parametrize("case", CASES)
def test_the_cause_is_named_at_once(run, case, monkeypatch, tmp_path):
    options, environment, message = CASES[case]
    for name, value in ({"SIGNOFF_CACHE": str(tmp_path / "cache")} | environment).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(PrerequisiteError, match=message):
        run("signoff/r030", log_dir=str(tmp_path / "logs"), **options)
    assert not list(tmp_path.glob("cache/*")) + list(tmp_path.glob("logs/*.eval"))


@pytest.mark.parametrize("case", ["no model", "local"])
def test_a_task_that_was_made_beforehand_fails_before_it_builds(run_eval, case, shared_cache):
    options, _, message = CASES[case]
    [sample] = run_eval(TOY, 77, **options).samples
    assert message in sample.error.message
    assert not list(shared_cache.glob("builds/toy/smoke-77-*"))


def test_a_task_of_the_user_s_own_may_bring_a_solver_that_needs_no_model(tmp_path):
    @inspect_ai.task
    def wrapped():
        return inspect_ai.task_with(toy(), solver=noop())

    [log] = inspect_ai.eval(wrapped, log_dir=str(tmp_path))
    assert log.status == "success"
