"""One running request: feeds its input, gathers its output and reports how it ended."""

import fcntl
import os
import selectors
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from . import processes
from .capture import Capture
from .child import Child
from .protocol import Message

CHUNK = 1 << 16
TIMEOUT_STATUS = 124


class Job:
    def __init__(
        self,
        request: Message,
        child: Child,
        selector: selectors.BaseSelector,
        send: Callable[[Message], None],
    ) -> None:
        fields = request.fields
        self.id: int = fields["id"]
        self.pid = child.pid
        self._child = child
        self._selector = selector
        self._send = send
        self._started = time.monotonic()
        timeout = fields.get("timeout")
        self.deadline: float = float("inf") if timeout is None else self._started + timeout
        self._timed_out = False
        self._finished = False
        self._streams = bool(fields.get("stream"))
        self._notes_fd = child.stdout if fields.get("merge") else child.stderr
        self._captures = {fd: Capture(fields.get("keep", 0)) for fd in (child.stdout, child.stderr)}
        self._open = {child.stdin, child.stdout, child.stderr}
        self._input = memoryview(b"")
        self._when_fed: Callable[[], None] = self._close_input
        for fd in self._captures:
            selector.register(fd, selectors.EVENT_READ, partial(self._read, fd))
        if not self._streams:
            self.feed(request.body, self._close_input)

    def feed(self, data: bytes, when_fed: Callable[[], None]) -> None:
        """Write to the command's input, one piece at a time. No data means end of file."""
        if data and self._child.stdin in self._open:
            self._input, self._when_fed = memoryview(data), when_fed
            self._selector.register(self._child.stdin, selectors.EVENT_WRITE, self._write)
        else:
            self._close_input()
            when_fed()

    def note(self, text: str) -> None:
        """Tell the command's reader about something that the sandbox did."""
        self._record(self._notes_fd, f"[sandbox: {text}]\n".encode())

    def time_out(self) -> None:
        self._timed_out, self.deadline = True, float("inf")
        processes.kill_tree(self.pid)

    def finish(self, wait_status: int) -> None:
        """Reply at once. Background jobs may hold the pipes: their later output is dropped."""
        for fd in self._captures.keys() & self._open:
            self._read(fd, fcntl.fcntl(fd, fcntl.F_GETPIPE_SZ))
        self._finished = True
        self._close_input()
        self._input = memoryview(b"")
        error_number = 0
        with suppress(BlockingIOError):
            error_number = int(os.read(self._child.errno, 16) or 0)
        os.close(self._child.errno)
        code = os.waitstatus_to_exitcode(wait_status)
        captures, self._captures = self._captures.values(), {}
        stdout, stderr = (capture.value() for capture in captures)
        fields = {
            "id": self.id,
            "exit_code": TIMEOUT_STATUS if self._timed_out else code if code >= 0 else 128 - code,
            "timed_out": self._timed_out,
            "seconds": time.monotonic() - self._started,
            "errno": error_number,
            "longest_stream": max(capture.total for capture in captures),
            "stdout_length": len(stdout),
        }
        self._send(Message(fields, stdout + stderr))

    def _read(self, fd: int, size: int = CHUNK) -> None:
        with suppress(BlockingIOError):
            if data := os.read(fd, size):
                self._record(fd, data)
            else:
                self._close(fd)

    def _record(self, fd: int, data: bytes) -> None:
        if self._finished:
            return
        if self._streams:
            self._send(Message({"id": self.id, "fd": 1 if fd == self._child.stdout else 2}, data))
        else:
            self._captures[fd].add(data)

    def _write(self) -> None:
        try:
            self._input = self._input[os.write(self._child.stdin, self._input) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._input = memoryview(b"")
        if not self._input:
            self._selector.unregister(self._child.stdin)
            self._when_fed()

    def _close_input(self) -> None:
        self._close(self._child.stdin)

    def _close(self, fd: int) -> None:
        if fd in self._open:
            self._open.remove(fd)
            with suppress(KeyError):
                self._selector.unregister(fd)
            os.close(fd)
