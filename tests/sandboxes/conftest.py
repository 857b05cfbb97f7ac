"""Real sandboxes, under each launcher that works here.

With SIGNOFF_LAUNCHER set, only that launcher is tested, and it is a failure if it does not work.
"""

import os
import time
from contextlib import AsyncExitStack
from functools import cache

import pytest

from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.episode import run_command
from signoff.sandboxes.launchers import SETTING, check_launchers
from signoff.sandboxes.provider import SignoffSandbox

WANTED = os.environ.get(SETTING)
LAUNCHERS = ["bubblewrap", "docker"]


@cache
def _checks():
    return {check.name: check for check in check_launchers()}


def _use(name, monkeypatch):
    if WANTED and name != WANTED:
        pytest.skip(f"{SETTING} asks for {WANTED}")
    if not WANTED and not _checks()[name].ok:
        pytest.skip(_checks()[name].detail)
    monkeypatch.setenv(SETTING, name)
    return name


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=[WANTED] if WANTED else LAUNCHERS)
def launcher(request, monkeypatch):
    return _use(request.param, monkeypatch)


@pytest.fixture
def bubblewrap(monkeypatch):
    return _use("bubblewrap", monkeypatch)


@pytest.fixture
def docker_engine(monkeypatch):
    return _use("docker", monkeypatch)


@pytest.fixture
async def start():
    """Starts sandboxes as Inspect does, under the launcher that the test has asked for."""
    async with AsyncExitStack() as started:

        async def start_one(**limits):
            config = SandboxConfig(**limits)
            await SignoffSandbox.task_init("test", config)
            made = await SignoffSandbox.sample_init("test", config, {})
            started.push_async_callback(SignoffSandbox.sample_cleanup, "test", config, made, False)
            # Tests kill and fork freely, which is safe only among the sandbox's own processes.
            inside = await made["default"].exec(["cat", "/proc/1/cmdline"])
            assert "_sandbox.server" in inside.stdout
            return made["default"]

        yield start_one


@pytest.fixture
async def box(launcher, start):
    return await start()


@pytest.fixture
def sh():
    """Runs a command as the agent's tool does."""

    async def run(sandbox, command, timeout=60, keep=10_000):
        return await run_command(sandbox, command, timeout, keep)

    return run


@pytest.fixture
def time_out(sh):
    """Times a command out once it has printed a sign, however busy the machine is."""

    async def run(sandbox, command, sign):
        for timeout in (0.5, 3, 20):
            result = await sh(sandbox, command, timeout)
            if sign in result.output:
                return result
        pytest.fail(f"The command never printed {sign!r}.")

    return run


@pytest.fixture
def count_processes(sh):
    """How many processes of one name a sandbox has. Not every image has `ps`."""

    async def count(sandbox, name):
        names = await sh(sandbox, "cat /proc/[0-9]*/comm 2>/dev/null")
        return names.output.splitlines().count(name)

    return count


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.05)

    return wait


@pytest.fixture
def containers():
    """Which of these names the engine still has."""

    def remaining(names):
        from signoff.sandboxes import engine

        with engine.connect() as api:
            return {each["Names"][0][1:] for each in api.containers(all=True)} & set(names)

    return remaining
