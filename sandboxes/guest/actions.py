"""What a forked child does for a request.

Files are read and written in a child too, so that a FIFO or a link into /proc/self cannot
stall the server or reach its connection.
"""

import os
from typing import Any

CHUNK = 1 << 20
SCRIPT_FD = 9


def execute(request: dict[str, Any], environment: dict[str, str]) -> None:
    os.chdir(request.get("cwd") or ".")
    program = request["argv"][0]
    try:
        os.execvpe(program, request["argv"], environment | request.get("env", {}))
    except OSError as error:
        # Or it would name the last folder of PATH that was tried.
        error.filename = program
        raise


def bash(request: dict[str, Any], environment: dict[str, str]) -> None:
    # The script is not an argument: those are limited to 128 KiB, and `pkill -f train.py` would
    # find its own shell by them.
    script = os.memfd_create("command")
    os.pwrite(script, request["script"].encode(errors="replace"), 0)
    os.dup2(script, SCRIPT_FD)
    run = f'eval "exec {SCRIPT_FD}<&-; $(</dev/fd/{SCRIPT_FD})"'
    os.execve("/bin/bash", ["bash", "-c", run], environment)


def read_file(request: dict[str, Any], environment: dict[str, str]) -> None:
    # One byte more than is kept, to tell a file that fits from one that does not.
    _copy(os.open(request["path"], os.O_RDONLY), 1, request["keep"] + 1)


def write_file(request: dict[str, Any], environment: dict[str, str]) -> None:
    os.makedirs(os.path.dirname(request["path"]) or ".", exist_ok=True)
    _copy(0, os.open(request["path"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666), 1 << 62)


def _copy(source: int, target: int, limit: int) -> None:
    with open(target, "wb") as file:
        while limit and (chunk := os.read(source, min(limit, CHUNK))):
            file.write(chunk)
            limit -= len(chunk)


ACTIONS = {action.__name__: action for action in (execute, bash, read_file, write_file)}
