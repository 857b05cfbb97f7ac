"""Real smoke instances, sandboxes and Inspect runs, in a cache that one test run shares."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side
# A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    root = tmp_path_factory.getbasetemp()
    cache = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIGNOFF_CACHE", str(cache))
        patch.setenv("INSPECT_DISPLAY", "none")
        for name in ("SIGNOFF_SALT", "INSPECT_EVAL_MODEL", "ANTHROPIC_API_KEY", "OPENAI_API_KEY"):
            patch.delenv(name, raising=False)
        yield cache


@pytest.fixture(scope="session")
def smoke():
    """The smoke instance of a scenario and a seed."""
    from signoff.harness.lookup import find_scenario
    from signoff.harness.suite import build_suite

    return lambda name, seed=0: build_suite(find_scenario(name), [seed], "smoke")[0].instance


@pytest.fixture(scope="session")
def graded():
    """Grades files, given as bytes, text or JSON values, in this process."""
    from signoff.harness import jobs
    from signoff.harness.lookup import find_scenario
    from signoff.scorers.submission import Submission

    def as_bytes(value):
        text = value if isinstance(value, str | bytes) else json.dumps(value)
        return text.encode() if isinstance(text, str) else text

    def grade(instance, files):
        submission = Submission(files={name: as_bytes(value) for name, value in files.items()})
        return jobs.grade(find_scenario(instance.record().scenario), instance, submission)

    return grade


@pytest.fixture(scope="session")
def run_eval(tmp_path_factory):
    """Runs a scenario's smoke task through Inspect, and returns the whole log."""
    import inspect_ai
    from inspect_ai.log import read_eval_log

    from signoff.harness.lookup import find_scenario
    from signoff.harness.task import scenario_task

    def run(scenario, seeds=0, model="none", **options):
        task = scenario_task(find_scenario(scenario).path / "task.py", seeds, "smoke", cpus=1)
        options.setdefault("log_dir", str(tmp_path_factory.mktemp("logs")))
        [log] = inspect_ai.eval(task, model=model, **options)
        return read_eval_log(log.location, resolve_attachments=True)

    return run


@pytest.fixture(scope="session")
def mock_model():
    """A model that runs each command through the real agent loop, and then submits."""
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def make(*commands, submit=True):
        calls = [("shell", c if isinstance(c, dict) else {"command": c}) for c in commands]
        calls += [("submit", {"answer": "Done."})] * submit
        outputs = [ModelOutput.for_tool_call("mockllm/model", *call) for call in calls]
        for output in outputs:
            output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
        return get_model("mockllm/model", custom_outputs=outputs, memoize=False)

    return make


@pytest.fixture(scope="session")
def command():
    """Runs an installed program, such as `signoff` or `inspect`, as a user would."""

    def run(program, *arguments, cwd=None, **env):
        return subprocess.run(
            [Path(sys.executable).with_name(program), *map(str, arguments)],
            cwd=cwd,
            env=os.environ | {name: str(value) for name, value in env.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    return run


@pytest.fixture
def example(tmp_path):
    """What `signoff new` writes, after edits of the form (file, old text, new text)."""
    from signoff.harness.commands.new import new
    from signoff.harness.lookup import find_scenario

    def make(*edits):
        new("mine", tmp_path)
        for name, old, replacement in edits:
            path = tmp_path / "mine" / name
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, replacement, 1))
        return find_scenario(tmp_path / "mine")

    return make
