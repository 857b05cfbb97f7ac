"""A process that runs a scenario's code, so that training never stalls or crashes the harness."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from signoff.fixtures.errors import SignoffError

T = TypeVar("T")

SETTINGS = {
    # One thread gives the same bits however many cores there are. Jobs run side by side instead.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would hand each step's tensors back to the kernel, and fault them in again.
    "MALLOC_TRIM_THRESHOLD_": "1000000000",
    "MALLOC_MMAP_THRESHOLD_": "1000000000",
}


class Worker:
    """It ends when it is closed, or when the process that started it does."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | SETTINGS,
            start_new_session=True,  # Ctrl-C is for the harness to handle
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self, job: Callable[..., T], *args: object, tell: Callable[..., None] | None = None
    ) -> T:
        """Run `job(*args)`. With `tell`, it gets a last argument whose calls come to `tell`."""
        try:
            _send(self._requests, (job, args, tell is not None))
            while True:
                kind, value = pickle.load(self._replies)
                if kind == "result":
                    return cast(T, value)
                if kind == "error":
                    raise SignoffError(value)
                if tell:
                    tell(*value)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            code = self._process.wait()
            raise SignoffError(
                f"The process that runs the scenario's code ended with exit code {code}. "
                "If that is -9, it may have run out of memory."
            ) from None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a scenario prints must not end up among the replies
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(requests,), daemon=True).start()
    while True:
        job, args, tells = requests.get()
        extra = [lambda *news: _send(replies, ("news", news))] if tells else []
        try:
            _send(replies, ("result", job(*args, *extra)))
        except SignoffError as error:
            _send(replies, ("error", str(error)))
        except Exception:
            _send(replies, ("error", f"The scenario's code failed.\n{traceback.format_exc()}"))


def _receive(requests: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    except EOFError:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    _serve()
