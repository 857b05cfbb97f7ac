"""A greedy program fails, and its sandbox and the others carry on. Each one here is bounded."""

import anyio
import pytest
from pydantic import ValidationError

from signoff.sandboxes.config import MIB, SandboxConfig
from signoff.sandboxes.episode import claim_cpus, describe, release_cpus

pytestmark = pytest.mark.anyio

FORKS = """
import os, time
for made in range(400):
    try:
        if os.fork() == 0:
            time.sleep(100)
    except BlockingIOError:
        raise SystemExit(f"stopped at {made}")
"""
ALLOWED_CPUS = "grep -h Cpus_allowed_list /proc/[0-9][0-9]/task/*/status | sort -u | cut -f2"


@pytest.fixture
async def neighbour(box, sh):
    """Another sandbox, which has to come through unharmed."""
    await sh(box, "sleep 100 & echo $! > job")
    yield
    assert (await sh(box, "kill -0 $(cat job) && echo fine")).output == "fine\n"


async def test_the_default_limits_are_in_force(box, sh):
    config = SandboxConfig()
    sizes = await sh(box, "df -B1 --output=size " + " ".join(config.writable_folders()))
    assert list(map(int, sizes.output.split()[1:])) == list(config.writable_folders().values())
    assert int((await sh(box, "ulimit -d")).output) * 1024 == config.memory_mb * MIB
    processes = await sh(box, "cat /sys/fs/cgroup/{,pids/}pids.max 2>/dev/null; ulimit -u")
    assert str(config.processes) in processes.output.split()


async def test_a_program_that_takes_all_memory_fails(neighbour, start, sh):
    box = await start(memory_mb=100)
    result = await sh(box, "python -c 'x = [b\"x\" * 10**7 for _ in range(100)]'")
    assert result.exit_code == 1
    assert "MemoryError" in result.output
    assert (await sh(box, "python -c 'x = b\"x\" * 10**7'")).exit_code == 0


async def test_memory_is_limited_over_all_processes_together(neighbour, start, sh):
    box = await start(memory_mb=100)
    hog = "python -c 'import time; x = b\"x\" * 60 * 10**6; time.sleep(100)'"
    result = await sh(box, f"{hog} & {hog} & wait -n", timeout=30)
    assert result.exit_code == 137
    assert "out of memory" in result.output


async def test_a_program_that_forks_without_end_fails(neighbour, start, sh):
    box = await start(processes=40)
    await box.write_file("forks.py", FORKS)
    result = await sh(box, "exec python forks.py")
    assert result.exit_code == 1
    assert 20 < int(result.output.removeprefix("stopped at ")) < 40
    assert (await sh(box, "echo next")).output.endswith("next\n")


async def test_a_bounded_fork_bomb_can_be_cleared(neighbour, start, time_out, count_processes):
    box = await start(processes=40)
    bomb = "grow() { if (($1)); then grow $(($1 - 1)) & grow $(($1 - 1)) & fi; sleep 100; }; grow 8"
    assert (await time_out(box, bomb, "Resource temporarily unavailable")).timed_out
    assert await count_processes(box, "sleep") == 0


@pytest.mark.parametrize("folder", ["/workspace", "/tmp"])
async def test_a_program_that_fills_the_disk_fails(neighbour, start, sh, folder):
    box = await start(workspace_mb=8, tmp_mb=8)
    result = await sh(box, f"head -c 100M /dev/zero > {folder}/large")
    assert result.exit_code == 1
    assert "No space left" in result.output
    with pytest.raises(OSError, match="No space left"):
        await box.write_file(f"{folder}/more", "text")
    assert (await sh(box, f"rm {folder}/large; echo text > {folder}/more")).exit_code == 0


async def test_64_busy_processes_stay_on_their_cpu(launcher, start, sh):
    box = await start(cpus=1)
    # Each asks for every CPU, as a careless script might.
    await sh(box, "for i in {1..64}; do taskset -c 0-1023 nice -n 19 yes > /dev/null & done")
    own = (await sh(box, "grep Cpus_allowed_list /proc/self/status | cut -f2")).output
    assert own.strip().isdigit()
    settled = f'until [ "$({ALLOWED_CPUS})" = {own.strip()} ]; do sleep 0.1; done'
    assert (await sh(box, settled, timeout=30)).exit_code == 0


async def test_torch_in_two_sandboxes_keeps_to_separate_cpus(launcher, start, sh):
    boxes = [await start(cpus=1), await start(cpus=1)]
    if len(boxes[0].running.machine_cpus) < 2:
        pytest.skip("needs two CPUs")
    probe = "python -c 'import os, torch; print(torch.get_num_threads(), *os.sched_getaffinity(0))'"
    for box in boxes:
        await claim_cpus(box, 1)
    (threads, first), (_, second) = [(await sh(box, probe)).output.split() for box in boxes]
    assert threads == "1"
    assert first != second
    assert (await describe(boxes[0])).cpus == 1


async def test_a_sandbox_waits_for_cpus_that_another_holds(box, start):
    waiting, events = await start(), []

    async def claim():
        await claim_cpus(waiting, 1)
        events.append("claimed")

    await claim_cpus(box, len(box.running.machine_cpus))
    async with anyio.create_task_group() as group:
        group.start_soon(claim)
        await anyio.wait_all_tasks_blocked()
        events.append("released")
        await release_cpus(box)
    assert events == ["released", "claimed"]


@pytest.mark.parametrize("bad", [{"cpus": 0}, {"memory": 1}, {"packages": ("not a name",)}])
def test_a_bad_limit_is_refused_by_name(bad):
    with pytest.raises(ValidationError, match=next(iter(bad))):
        SandboxConfig(**bad)
