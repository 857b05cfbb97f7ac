"""Many sandboxes: no output is lost or mixed up, and nothing leaks.

SIGNOFF_TEST_SANDBOXES sets how many run one after another. The full load is 500.
"""

import asyncio
import gc
import os
import tempfile
import threading

import anyio
import psutil
import pytest

from signoff.sandboxes.provider import SignoffSandbox

pytestmark = pytest.mark.anyio

IN_A_ROW = int(os.environ.get("SIGNOFF_TEST_SANDBOXES", "20"))
AT_ONCE = 4
"""Commands in one sandbox, so that replies could be mixed up there too."""
ECHO = 'cat name -; echo "$1" >&2; exit "$1"'


class Load:
    def __init__(self):
        self.boxes, self.commands = [], 0

    async def use_sandbox(self, name, commands, everyone_is_up=None):
        made = await SignoffSandbox.sample_init("load", None, {})
        box = made["default"]
        try:
            self.boxes.append(getattr(box.running.box, "name", None))
            await box.write_file("name", name)
            if everyone_is_up:
                await everyone_is_up.wait()
            for first in range(0, commands, AT_ONCE):
                async with anyio.create_task_group() as group:
                    for number in range(commands)[first : first + AT_ONCE]:
                        group.start_soon(self._check_command, box, name, number)
        finally:
            await SignoffSandbox.sample_cleanup("load", None, made, False)

    async def _check_command(self, box, name, number):
        text = f" {name}/{number}" * number * 10
        result = await box.exec(["sh", "-c", ECHO, "sh", str(number)], input=text)
        assert (result.stdout, result.stderr) == (name + text, f"{number}\n")
        assert result.returncode == number
        self.commands += 1


def held():
    harness = psutil.Process()
    return {
        "descriptors": harness.num_fds(),
        "processes": {child.pid for child in harness.children(recursive=True)},
        "threads": [each.name for each in threading.enumerate() if "sandbox" in each.name],
        "folders": os.listdir(tempfile.gettempdir()),  # noqa: PTH208
    }


@pytest.fixture
async def load(launcher, containers, tmp_path, monkeypatch):
    await SignoffSandbox.task_init("load", None)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    gc.collect()
    # Whatever only the garbage collector would close counts as a leak.
    gc.disable()
    before, load = held(), Load()
    yield load
    after = held()
    gc.enable()
    assert after == before
    assert launcher != "docker" or containers(load.boxes) == set()


async def test_32_sandboxes_at_once_with_100_commands_each(load):
    everyone_is_up = asyncio.Barrier(32)
    async with anyio.create_task_group() as group:
        for number in range(32):
            group.start_soon(load.use_sandbox, f"box-{number}", 100, everyone_is_up)
    assert load.commands == 3200


async def test_sandboxes_one_after_another_in_flat_memory(load):
    gc.enable()
    sizes = []
    for number in range(IN_A_ROW):
        await load.use_sandbox(f"box-{number}", 3)
        if number in (IN_A_ROW // 5, IN_A_ROW - 1):
            gc.collect()
            sizes.append((psutil.Process().memory_info().rss, len(gc.get_objects())))
    (early_bytes, early_objects), (late_bytes, late_objects) = sizes
    print(f"Resident memory: {early_bytes / 1e6:.1f} MB, then {late_bytes / 1e6:.1f} MB")
    print(f"Python objects: {early_objects}, then {late_objects}")
    assert load.commands == 3 * IN_A_ROW
    assert late_bytes - early_bytes < 5_000_000
    assert late_objects - early_objects < 1000
