"""Tasks and agents that are not ours."""

import subprocess
import sys

import pytest
from inspect_ai import Task, eval
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import solver
from inspect_ai.tool import bash, bash_session, python, text_editor
from inspect_ai.util import SandboxEnvironmentSpec, sandbox

from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.episode import require_isolation

FILE = "/workspace/notes.txt"
TYPED = {"action": "type_submit", "input": f"cd /tmp; cat {FILE}; echo $((6 * 7)) in $PWD"}
CALLS = [
    ("bash", {"command": "cat data/given.txt made.txt"}, "from files\nfrom setup"),
    ("python", {"code": "import numpy; print(numpy.arange(5).sum())"}, "10"),
    ("text_editor", {"command": "create", "path": FILE, "file_text": "old text\n"}, "created"),
    (
        "text_editor",
        {"command": "str_replace", "path": FILE, "old_str": "old", "new_str": "new"},
        "new text",
    ),
    ("bash_session", TYPED, "42 in /tmp"),
]


def call(tool, arguments):
    output = ModelOutput.for_tool_call("mockllm", tool, arguments)
    output.usage = ModelUsage()
    return output


def test_inspects_own_tools_work_with_files_and_setup(launcher, tmp_path):
    outputs = [call(tool, arguments) for tool, arguments, _ in CALLS]
    model = get_model(
        "mockllm/model", custom_outputs=[*outputs, call("submit", {"answer": "done"})]
    )
    sample = Sample(
        "Go.", files={"data/given.txt": "from files\n"}, setup="echo from setup > made.txt"
    )
    agent = react(tools=[bash(), python(), text_editor(), bash_session(wait_for_output=2)])
    task = Task([sample], sandbox="signoff")
    (log,) = eval(task, model, solver=agent, log_dir=str(tmp_path), display="none")
    assert log.status == "success", log.error.message
    results = [message for message in log.samples[0].messages if message.role == "tool"]
    for result, (tool, _, expected) in zip(results, CALLS, strict=True):
        assert (result.function, result.error) == (tool, None)
        assert expected in result.text


@solver
def show_limit():
    async def solve(state, generate):
        await require_isolation(sandbox())
        state.output.completion = (await sandbox().exec(["sh", "-c", "ulimit -d"])).stdout
        return state

    return solve


def run(tmp_path, spec):
    task = Task([Sample("")], solver=show_limit(), sandbox=spec)
    return eval(task, log_dir=str(tmp_path), display="none")[0]


def test_a_task_sets_its_own_limits_and_the_log_keeps_them(launcher, tmp_path):
    config = SandboxConfig(memory_mb=300)
    log = read_eval_log(run(tmp_path, SandboxEnvironmentSpec("signoff", config)).location)
    assert log.samples[0].output.completion == f"{300 * 1024}\n"
    assert log.eval.sandbox.config == config


def test_a_compose_file_is_not_taken_for_our_configuration(tmp_path):
    assert "takes a SandboxConfig" in run(tmp_path, ("signoff", "compose.yaml")).error.message


def test_a_missing_package_is_named_before_any_sample(launcher, tmp_path):
    spec = SandboxEnvironmentSpec("signoff", SandboxConfig(packages=("numpy<1",)))
    log = run(tmp_path, spec)
    assert "The sandbox needs numpy<1" in log.error.message
    assert not log.samples


def test_the_local_sandbox_is_refused_with_the_reason(tmp_path):
    assert "can read the answers and your API keys" in run(tmp_path, "local").error.message


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("signoff.sandboxes.provider", {"torch", "docker"}),
        ("signoff.sandboxes.shell, signoff.sandboxes.install", {"torch", "inspect_ai"}),
    ],
)
def test_imports_stay_light(modules, unwanted):
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "signoff.sandboxes.launchers" in loaded
    assert not loaded & unwanted
