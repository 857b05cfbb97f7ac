"""What this machine offers."""

import os
import sys


def usable_cpus() -> list[int]:
    """The CPUs that this process may use."""
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def cpu_count() -> int:
    return len(usable_cpus())
