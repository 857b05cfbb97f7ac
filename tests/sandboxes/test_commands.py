"""Long, careless commands, and the right result for each."""

import tracemalloc

import anyio
import pytest
from inspect_ai.util import OutputLimitExceededError

from signoff.sandboxes.episode import stop_processes

pytestmark = pytest.mark.anyio

# A child, a grandchild, one that leaves the session, an orphan, and one that ignores SIGTERM.
FAMILY = """
sleep 100 &
bash -c 'sleep 100 & wait' &
setsid sleep 100 &
(setsid sleep 100 &)
(trap '' TERM HUP; exec sleep 100) &
until [ "$(cat /proc/[0-9]*/comm 2>/dev/null | grep -cx sleep)" = 5 ]; do :; done
echo all five are up
"""
# What `pkill python` does. Not every image has pkill.
SIGNAL_PYTHON = """
for folder in /proc/[0-9]*; do
    if grep -qs python $folder/comm; then kill -{} ${{folder#/proc/}} && echo sent; fi
done
"""


async def test_a_timeout_gives_124_and_keeps_the_output(box, sh):
    result = await sh(box, "echo started; sleep 100", timeout=1)
    assert (result.exit_code, result.timed_out, result.output) == (124, True, "started\n")
    assert 1 <= result.seconds < 2


async def test_a_command_may_exit_124_without_having_timed_out(box, sh):
    result = await sh(box, "exit 124")
    assert (result.exit_code, result.timed_out) == (124, False)


async def test_a_timeout_kills_every_descendant(box, sh, time_out, count_processes):
    # With no timeout the count is 5, so it would show a survivor.
    await sh(box, FAMILY)
    assert await count_processes(box, "sleep") == 5
    await stop_processes(box)
    result = await time_out(box, FAMILY + "wait", "all five")
    assert (result.exit_code, result.output) == (124, "all five are up\n")
    assert await count_processes(box, "sleep") == 0


async def test_a_timeout_spares_the_jobs_of_earlier_commands(box, sh, count_processes):
    await sh(box, "tail -f /dev/null &")
    assert (await sh(box, "sleep 100", timeout=0.2)).timed_out
    assert await count_processes(box, "tail") == 1


async def test_a_command_that_stops_itself_times_out(box, sh):
    assert (await sh(box, "kill -STOP $$", timeout=0.2)).exit_code == 124


async def test_cancelling_the_call_kills_the_command(box, sh, count_processes):
    async with anyio.create_task_group() as group:
        group.start_soon(box.exec, ["sleep", "100"])
        while not await count_processes(box, "sleep"):
            pass
        group.cancel_scope.cancel()
    assert await count_processes(box, "sleep") == 0


async def test_stopping_everything_just_after_a_cancelled_call(box, sh):
    # This is how a time limit ends an episode. The two requests race with the command's death.
    for _ in range(30):
        with anyio.move_on_after(0.02):
            await box.exec(["sleep", "100"])
        await stop_processes(box)
    assert (await sh(box, "echo alive")).output == "alive\n"


@pytest.mark.parametrize("job", ["nohup python train.py > log 2>&1 &", "python train.py &"])
async def test_a_background_job_outlives_the_call(box, sh, job):
    # It can finish only after a later call, and it prints more than a pipe holds.
    await sh(box, "mkfifo go done")
    await box.write_file(
        "train.py", "open('go').read(); print('x' * 500_000); open('done', 'w').write('finished')"
    )
    assert (await sh(box, job)).exit_code == 0
    assert (await sh(box, "echo > go; cat done", timeout=20)).output == "finished"


async def test_2_gb_of_output_keeps_its_head_and_tail_in_flat_memory(box, sh):
    tracemalloc.start()
    result = await sh(box, "echo first; head -c 2000000000 /dev/zero; echo last", 300, keep=1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.output.startswith("first\n")
    assert result.output.endswith("last\n")
    assert f"{2_000_000_011 - 1000:,} bytes cut" in result.output
    assert peak < 10_000_000
    server = await sh(box, "grep VmHWM /proc/1/status")
    assert int(server.output.split()[1]) < 50_000


async def test_endless_output_still_times_out(box, time_out):
    assert (await time_out(box, "yes", "bytes cut")).exit_code == 124


async def test_exec_reports_output_past_inspects_limit(box):
    with pytest.raises(OutputLimitExceededError):
        await box.exec(["head", "-c", "11M", "/dev/zero"])


async def test_invalid_utf8_and_nul_become_replacement_marks(box, sh):
    assert (await sh(box, r"printf 'a\377b\0c'")).output == "a\ufffdb\ufffdc"
    assert (await box.exec(["printf", r"a\377b"])).stdout == "a\ufffdb"


async def test_standard_input_is_at_its_end(box, sh):
    result = await sh(box, "cat; read line; echo $?; python -c 'input()' 2>&1 | tail -n 1")
    assert result.output == "1\nEOFError: EOF when reading a line\n"


@pytest.mark.parametrize("signal", ["TERM", "KILL", "INT", "STOP"])
async def test_signalling_every_python_leaves_the_server_up(box, sh, signal):
    assert "sent" in (await sh(box, SIGNAL_PYTHON.format(signal))).output
    assert (await sh(box, "echo next")).output == "next\n"


async def test_killing_everything_leaves_the_server_up(box, sh, count_processes):
    await sh(box, FAMILY)
    await sh(box, "kill -9 -1; kill -9 0")
    assert (await sh(box, "echo next")).output == "next\n"
    while await count_processes(box, "sleep"):
        pass


async def test_a_command_may_be_longer_than_an_argument(box, sh):
    result = await sh(box, f"wc -c <<'END'\n{'x' * 500_000}\nEND")
    assert result.output == "500001\n"


async def test_a_command_with_a_nul_or_a_lone_surrogate_does_no_harm(box, sh):
    assert "after" in (await sh(box, "echo \0 \ud800; echo after")).output
    assert not (await box.exec(["echo", "a\0b"])).success
    assert (await box.exec(["true"])).success


async def test_a_missing_program_or_folder_is_named(box):
    program, folder = await box.exec(["no-such"]), await box.exec(["true"], cwd="nowhere")
    assert (program.returncode, program.stderr) == (127, "no-such: No such file or directory\n")
    assert (folder.success, folder.stderr) == (False, "nowhere: No such file or directory\n")


async def test_a_wrecked_home_does_not_stop_the_next_command(box, sh):
    await sh(box, "echo exit 3 | tee .bashrc .profile .bash_profile; chmod 000 /workspace")
    assert (await sh(box, "pwd")).output == "/workspace\n"


async def test_reading_a_fifo_holds_up_nothing_else(box, sh):
    await sh(box, "mkfifo stuck")
    async with anyio.create_task_group() as group:
        group.start_soon(box.read_file, "stuck")
        await anyio.wait_all_tasks_blocked()
        assert (await sh(box, "echo next")).output == "next\n"
        group.cancel_scope.cancel()
