"""Forks the process that serves one request."""

import errno
import os
import signal
from typing import Any, NamedTuple, NoReturn

from . import WORKSPACE, processes
from .actions import ACTIONS
from .limits import Limits

ERRNO_FD = 3


class Child(NamedTuple):
    """A process, and our ends of its pipes."""

    pid: int
    stdin: int
    stdout: int
    stderr: int
    errno: int
    """Carries the error number if the action itself failed, as opposed to the program."""


def spawn(request: dict[str, Any], environment: dict[str, str], limits: Limits) -> Child:
    pipes = [os.pipe() for _ in range(4)]
    ours = [pipes[0][1], *(pipe[0] for pipe in pipes[1:])]
    theirs = [pipes[0][0], *(pipe[1] for pipe in pipes[1:])]
    try:
        pid = os.fork()
        if pid == 0:
            _become(request, environment, limits, theirs)
    except OSError:
        for fd in ours:
            os.close(fd)
        raise
    finally:
        for fd in theirs:
            os.close(fd)
    for fd in ours:
        os.set_blocking(fd, False)
    return Child(pid, *ours)


def _become(
    request: dict[str, Any], environment: dict[str, str], limits: Limits, fds: list[int]
) -> NoReturn:
    status = 126
    try:
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.dup2(fds[0], 0)
        os.dup2(fds[1], 1)
        os.dup2(fds[1 if request.get("merge") else 2], 2)
        os.dup2(fds[3], ERRNO_FD, inheritable=False)
        os.closerange(ERRNO_FD + 1, os.sysconf("SC_OPEN_MAX"))
        os.setsid()
        processes.prctl(processes.PR_SET_DUMPABLE, 1)
        processes.prctl(processes.PR_SET_CHILD_SUBREAPER, 1)
        limits.enter()
        if not os.access(WORKSPACE, os.X_OK):
            # After `chmod -R 644 .`, no command could start that would put it right.
            os.chmod(WORKSPACE, 0o755)
        os.chdir(WORKSPACE)
        ACTIONS[request["action"]](request, environment | limits.environment())
        status = 0
    except OSError as error:
        status = 127 if error.errno == errno.ENOENT else 126
        name = error.filename or request.get("path", "")
        os.write(2, os.fsencode(f"{os.fsdecode(name)}: {error.strerror}\n"))
        os.write(ERRNO_FD, str(error.errno).encode())
    except ValueError as error:
        os.write(2, os.fsencode(f"{error}\n"))
    finally:
        os._exit(status)
