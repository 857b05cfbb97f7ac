"""Keeps the harness's own work from counting against an episode's time limits."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
from inspect_ai.util import suspend_working_limit
from inspect_ai.util._limit import time_limit_tree


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Stop the working time, and the wall clock of --time-limit, which Inspect has no call for.

    Otherwise an episode could spend its whole limit in the queue for CPUs and be graded 0, and
    grading, which gets half of the limit, could be cut short.
    """
    limit, stopped = time_limit_tree.get(), anyio.current_time()
    if limit:
        limit._cancel_scope.deadline = math.inf
    try:
        with suspend_working_limit():
            yield
    finally:
        if limit and limit._start_time is not None:
            limit._start_time += anyio.current_time() - stopped
            limit._refresh_deadline()
