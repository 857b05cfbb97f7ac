"""Holds commands to their CPUs, memory and process count, with no need of cgroups."""

import os
import resource
import signal
from contextlib import suppress

from . import processes

THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
TUNING = {
    # By default torch's threads spin for so long that two jobs at once run a hundred times slower.
    "GOMP_SPINCOUNT": "2000",
    # glibc would hand each training step's tensors back to the kernel, and fault them in again.
    "MALLOC_TRIM_THRESHOLD_": "268435456",
    "MALLOC_MMAP_THRESHOLD_": "33554432",
}


class Limits:
    def __init__(self) -> None:
        self.cpus = os.sched_getaffinity(0)
        self.memory: int | None = None
        self.processes: int | None = None

    def environment(self) -> dict[str, str]:
        return dict.fromkeys(THREAD_COUNTS, str(len(self.cpus))) | TUNING

    def enter(self) -> None:
        """Put the calling process, a new command, under the limits."""
        os.sched_setaffinity(0, self.cpus)
        for kind, limit in (
            (resource.RLIMIT_DATA, self.memory),
            (resource.RLIMIT_NPROC, self.processes),
            (resource.RLIMIT_CORE, 0),
        ):
            if limit is not None:
                # It fails only where the host's own limit is lower already.
                with suppress(ValueError):
                    resource.setrlimit(kind, (limit, limit))
        with suppress(OSError), open("/proc/self/oom_score_adj", "wb") as file:
            file.write(b"1000")

    def enforce(self) -> list[int]:
        """Move strays back to their CPUs, and kill for memory. Returns the killed."""
        running = processes.living()
        for process in running:
            with suppress(OSError):
                for thread in map(int, os.listdir(f"/proc/{process.pid}/task")):
                    if not os.sched_getaffinity(thread) <= self.cpus:
                        os.sched_setaffinity(thread, self.cpus)
        if self.memory is None or sum(p.resident_bytes for p in running) <= self.memory:
            return []
        used = {process.pid: _own_memory(process) for process in running}
        killed = []
        while sum(used.values()) > self.memory:
            killed.append(max(used, key=used.__getitem__))
            processes.send(killed[-1], signal.SIGKILL)
            del used[killed[-1]]
        return killed


def _own_memory(process: processes.Process) -> int:
    """Memory that no file backs, with shared pages divided among their users. Slow to read."""
    try:
        with open(f"/proc/{process.pid}/smaps_rollup", "rb") as file:
            rows = [line.split() for line in file]
    except PermissionError:
        return process.resident_bytes
    except OSError:
        return 0
    return 1024 * sum(int(row[1]) for row in rows if row[0] in (b"Pss_Anon:", b"Pss_Shmem:"))
