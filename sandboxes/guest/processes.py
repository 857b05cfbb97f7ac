"""The sandbox's processes, as /proc shows them."""

import ctypes
import os
import signal
import time
from contextlib import suppress
from typing import NamedTuple

PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36
KILL_PATIENCE = 10.0


class Process(NamedTuple):
    pid: int
    parent: int
    resident_bytes: int


_libc = ctypes.CDLL(None)


def prctl(option: int, value: int) -> None:
    _libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def living() -> list[Process]:
    """Every process that still runs, apart from the first and the caller."""
    found = []
    for pid in {int(name) for name in os.listdir("/proc") if name.isdigit()} - {1, os.getpid()}:
        with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as file:
            stat = file.read().rpartition(b")")[2].split()
            # A process whose main thread has left shows as a zombie while the others run on.
            if stat[0] != b"Z" or int(stat[17]) > 1:
                found.append(Process(pid, int(stat[1]), int(stat[21]) * os.sysconf("SC_PAGESIZE")))
    return found


def descendants(root: int) -> list[int]:
    children: dict[int, list[int]] = {}
    for process in living():
        children.setdefault(process.parent, []).append(process.pid)
    family = [root]
    for pid in family:
        family += children.pop(pid, [])
    return family[1:]


def send(pid: int, signal_number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal_number)


def kill_tree(root: int) -> None:
    """Kill a command and all that it started, even what has left its session.

    The root adopts its orphans, so it dies last: until then they can be told from the
    background jobs of earlier commands.
    """
    send(-root, signal.SIGSTOP)
    deadline = time.monotonic() + KILL_PATIENCE
    while (family := descendants(root)) and time.monotonic() < deadline:
        # Stop them all first, or a fork loop refills each place as it comes free.
        for signal_number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in family:
                send(pid, signal_number)
        time.sleep(0.001)
    send(root, signal.SIGKILL)
    # The next command must not find it still dying. Reaping it is left to the caller.
    look = os.WEXITED | os.WNOHANG | os.WNOWAIT
    while not os.waitid(os.P_PID, root, look) and time.monotonic() < deadline:
        time.sleep(0.001)


def kill_all() -> None:
    """Kill everything but the first process and the caller, and wait until it is gone."""
    deadline = time.monotonic() + KILL_PATIENCE
    send(-1, signal.SIGKILL)
    while living() and time.monotonic() < deadline:
        time.sleep(0.001)
        send(-1, signal.SIGKILL)
