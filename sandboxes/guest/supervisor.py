"""The event loop that runs jobs. It has one thread, so it works on at the process limit."""

import os
import selectors
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from . import USER, WORKSPACE, processes
from .child import spawn
from .job import Job
from .limits import Limits
from .protocol import Message

ENFORCE_EVERY = 0.2
ENVIRONMENT = {
    "PATH": "/opt/venv/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
    "HOME": WORKSPACE,
    "USER": USER,
    "LANG": "C.UTF-8",
    # Or a script that times out would lose what it had printed.
    "PYTHONUNBUFFERED": "1",
}


class Supervisor:
    def __init__(self, send: Callable[[Message], None]) -> None:
        self.selector = selectors.DefaultSelector()
        self.limits = Limits()
        self.jobs: dict[int, Job] = {}
        self._send = send
        self._enforce_at = 0.0
        wakeups, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self.selector.register(wakeups, selectors.EVENT_READ, partial(_drain, wakeups))

    def start(self, request: Message) -> None:
        crowded = False
        try:
            child = spawn(request.fields, ENVIRONMENT, self.limits)
        except OSError:
            # With no room for a command, nothing inside could ever make room.
            crowded = True
            self.stop_all()
            child = spawn(request.fields, ENVIRONMENT, self.limits)
        job = self.jobs[request.fields["id"]] = Job(request, child, self.selector, self._send)
        if crowded:
            job.note("no room for another process, so all earlier ones were killed")

    def stop_all(self) -> None:
        processes.kill_all()
        self._reap()
        # Close the pipes of the dead, which takes up to two reads each.
        for _ in range(2):
            self._dispatch(0, skip=0)

    def step(self) -> None:
        """Wait for the next event or deadline, and deal with it."""
        wake_at = min([self._enforce_at, *(job.deadline for job in self.jobs.values())])
        self._dispatch(wake_at - time.monotonic())
        self._reap()
        now = time.monotonic()
        for job in self.jobs.values():
            if job.deadline <= now:
                job.time_out()
        if self._enforce_at <= now:
            for pid in self.limits.enforce():
                for job in self.jobs.values():
                    job.note(f"out of memory, so process {pid} was killed")
            self._enforce_at = time.monotonic() + ENFORCE_EVERY

    def _dispatch(self, timeout: float, skip: int | None = None) -> None:
        for key, _ in self.selector.select(timeout):
            # An earlier handler of this round may have closed the descriptor.
            if key.fd != skip and self.selector.get_map().get(key.fd) is key:
                key.data()

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                for job in [job for job in self.jobs.values() if job.pid == ended[0]]:
                    self.jobs.pop(job.id).finish(ended[1])


def _drain(pipe: int) -> None:
    with suppress(BlockingIOError):  # `stop_all` may have emptied it earlier in the same round
        os.read(pipe, 4096)
