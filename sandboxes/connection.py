"""The harness's end of the conversation with a command server."""

import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import anyio
import anyio.from_thread
import anyio.lowlevel

from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.guest.protocol import Message, read_message

PATIENCE = 120.0
"""Seconds that the server may take to answer, beyond a request's own timeout."""


class Box(Protocol):
    """A launched sandbox, as a byte stream to its command server."""

    limits_processes: bool
    """Whether the launcher limits the process count, so that the server need not."""

    def read(self, size: int) -> bytes: ...
    def write(self, data: bytes) -> None: ...
    def place_task(self, folder: Path) -> None: ...

    def last_words(self) -> str:
        """What the launcher and the server wrote to standard error."""

    def stop(self) -> None:
        """End every process, and wake any thread that reads or writes."""

    def release(self) -> None:
        """Free what is left, once no thread uses the stream."""


class Connection:
    """Any number of requests at once. Two threads move the bytes, so no event loop blocks."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.on_output: Callable[[int, bytes], None] = lambda fd, data: None
        """Receives the output of streaming requests."""
        self._ids = itertools.count()
        self._waiting: dict[int, Future[Message]] = {}
        self._lock = threading.Lock()
        self._death: str | None = None
        self._closed = False
        self._writer = ThreadPoolExecutor(1, "sandbox-writer")
        self._reader = threading.Thread(target=self._read, name="sandbox-reader", daemon=True)
        self._reader.start()

    def submit(self, fields: dict[str, Any], body: bytes = b"") -> tuple[int, Future[Message]]:
        """Send a request, once and never again. Returns its id and its future reply."""
        with self._lock:
            if self._death:
                raise SandboxError(self._death)
            request_id = next(self._ids)
            head = Message({**fields, "id": request_id}, body).head()
            reply = self._waiting[request_id] = Future()
            # A failed write needs no handling: the reader sees the same death.
            self._writer.submit(self._write, head, body)
        return request_id, reply

    def ask(self, fields: dict[str, Any]) -> Message:
        """Wait for the reply to a quick request, blocking the thread."""
        try:
            return self.submit(fields)[1].result(PATIENCE)
        except TimeoutError:
            raise SandboxError("The sandbox has stopped answering.") from None

    async def request(self, fields: dict[str, Any], body: bytes = b"") -> Message:
        """Wait for a reply. Cancelling the wait kills the command."""
        arrived, token = anyio.Event(), anyio.lowlevel.current_token()
        request_id, reply = self.submit(fields, body)

        def wake(_: Future[Message]) -> None:
            if threading.current_thread() is self._reader:
                with suppress(anyio.RunFinishedError):
                    anyio.from_thread.run_sync(arrived.set, token=token)
            else:
                arrived.set()

        reply.add_done_callback(wake)
        timeout = fields.get("timeout", 0)
        try:
            with anyio.fail_after(None if timeout is None else timeout + PATIENCE):
                await arrived.wait()
        except TimeoutError:
            raise SandboxError("The sandbox has stopped answering.") from None
        finally:
            if reply.cancel():
                with suppress(SandboxError):
                    self.submit({"action": "cancel", "job": request_id})
        return reply.result()

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self._death = self._death or "The sandbox has been closed."
        try:
            self.box.stop()
        finally:
            self._reader.join(PATIENCE)
            self._writer.shutdown(cancel_futures=True)
            self.box.release()

    def _write(self, head: bytes, body: bytes) -> None:
        self.box.write(head)
        if body:
            self.box.write(body)

    def _read(self) -> None:
        try:
            with suppress(EOFError, OSError):
                while True:
                    self._deliver(read_message(self.box.read))
        finally:
            with self._lock:
                self._death = self._death or f"The sandbox died. {self.box.last_words()}".strip()
            for reply in self._waiting.values():
                with suppress(InvalidStateError):
                    reply.set_exception(SandboxError(self._death))

    def _deliver(self, message: Message) -> None:
        if "fd" in message.fields:
            self.on_output(message.fields["fd"], message.body)
        else:
            with suppress(InvalidStateError):
                self._waiting.pop(message.fields["id"]).set_result(message)
