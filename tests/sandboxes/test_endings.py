"""The sandbox dies, or the harness does."""

import os
import random
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import anyio
import psutil
import pytest
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import ChatMessageAssistant, execute_tools
from inspect_ai.scorer import includes
from inspect_ai.solver import solver
from inspect_ai.tool import ToolCall, bash
from inspect_ai.util import sandbox

from signoff.sandboxes import engine, guest, scratch
from signoff.sandboxes.container import LABEL
from signoff.sandboxes.episode import place_task
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.launchers import choose_launcher
from signoff.sandboxes.provider import SignoffSandbox

INSPECT = Path(sys.executable).with_name("inspect")


def kill_from_outside(environment):
    box = environment.as_type(SignoffSandbox).running.box
    if hasattr(box, "server_pid"):
        os.kill(box.server_pid, signal.SIGKILL)
    else:
        with engine.connect() as api:
            api.kill(box.name)


@pytest.mark.anyio
async def test_a_death_fails_the_running_command_and_all_later_ones(box, sh, count_processes):
    async def doomed():
        with pytest.raises(SandboxError, match="The sandbox died"):
            await sh(box, "sleep 100; echo never")

    async with anyio.create_task_group() as group:
        group.start_soon(doomed)
        while not await count_processes(box, "sleep"):
            pass
        kill_from_outside(box)
    with pytest.raises(SandboxError, match="The sandbox died"):
        await box.read_file("anything")


@pytest.mark.parametrize("retries", [0, 1])
def test_a_death_is_an_error_that_can_be_retried(launcher, tmp_path, retries):
    deaths = [kill_from_outside]

    @solver
    def dies_once():
        async def solve(state, generate):
            if deaths:
                deaths.pop()(sandbox())
            call = ToolCall("1", "bash", {"command": "sleep 0.2; echo alive"})
            asked = [ChatMessageAssistant(content="", tool_calls=[call])]
            state.output.completion = (await execute_tools(asked, [bash()])).messages[0].text
            return state

        return solve

    task = Task(
        [Sample("", target="alive")], solver=dies_once(), scorer=includes(), sandbox="signoff"
    )
    (log,) = eval(task, log_dir=str(tmp_path), display="none", retry_on_error=retries)
    (sample,) = log.samples
    if retries:
        assert (log.status, sample.scores["includes"].value) == ("success", "C")
    else:
        assert (log.status, sample.scores or {}) == ("error", {})
        assert "The sandbox died" in sample.error.message


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_stopped_harness_leaves_no_process_or_container(
    launcher, ending, tmp_path, eventually, containers, monkeypatch, capsys
):
    seconds, names = random.randrange(10**8, 10**9), tmp_path / "names"

    def sleepers():
        running = psutil.process_iter(["cmdline"])
        return [each for each in running if each.info["cmdline"] == ["sleep", str(seconds)]]

    def logged():
        logs = [read_eval_log(path) for path in tmp_path.glob("*.eval")]
        return [sample.id for log in logs for sample in log.samples or [] if not sample.error]

    command = [INSPECT, "eval", "interrupted_task.py", "--display=none", "--max-samples=1"]
    command += [f"--log-dir={tmp_path}", "-T", f"seconds={seconds}", "-T", f"names={names}"]
    with subprocess.Popen(
        command,
        cwd=Path(__file__).parent,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        # A test run that was started in the background would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as harness:
        try:
            eventually(lambda: len(sleepers()) == 2 or harness.poll() is not None)
            processes = sleepers() + psutil.Process(harness.pid).children(recursive=True)
            assert len(processes) >= 2
            harness.send_signal(ending)
            harness.wait(60)
        finally:
            harness.kill()
    eventually(lambda: not any(map(is_alive, processes)))
    eventually(lambda: launcher != "docker" or not containers(names.read_text().split()))
    assert logged() == ["finished"]

    # Only a killed harness leaves its copy of the task, and the cleanup command removes that.
    folders = [path.name for path in tmp_path.glob(f"{scratch.PREFIX}*")]
    assert len(folders) == (launcher == "bubblewrap" and ending == signal.SIGKILL)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for folder in folders:
        anyio.run(SignoffSandbox.cli_cleanup, folder)
        assert capsys.readouterr().out == f"Removed {folder}\n"
        assert not (tmp_path / folder).exists()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.anyio
async def test_the_cleanup_command_removes_leftovers_and_spares_the_living(
    launcher, start, sh, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    box = await start()
    if launcher == "docker":
        leftover = f"signoff-test-{random.randrange(10**9)}"
        with engine.connect() as api:
            image = api.inspect_container(box.running.box.name)["Image"]
            api.create_container(image, "true", name=leftover, labels={LABEL: leftover})
    else:
        leftover = f"{scratch.PREFIX}abandoned"
        (tmp_path / leftover / "task").mkdir(parents=True)
    cleanup = await anyio.run_process([INSPECT, "sandbox", "cleanup", "signoff"])
    assert f"Removed {leftover}" in cleanup.stdout.decode()
    assert leftover not in choose_launcher().remove_leftovers()
    await place_task(box, Path(guest.__file__).parent)
    assert (await sh(box, "ls /task/server.py")).exit_code == 0
