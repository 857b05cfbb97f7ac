"""Keeps a shell's /workspace in a folder of the host.

It is copied rather than mounted, because the sandbox's user is not the folder's owner.
"""

import io
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from signoff.sandboxes.connection import Connection
from signoff.sandboxes.errors import SandboxError


@contextmanager
def kept_workspace(connection: Connection, folder: Path) -> Iterator[None]:
    sent = _copy_in(connection, folder)
    yield
    connection.ask({"action": "stop_all"})
    _copy_back(connection, folder, sent)


def _copy_in(connection: Connection, folder: Path) -> dict[str, tarfile.TarInfo]:
    buffer = io.BytesIO()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            archive.add(folder.resolve(), ".")
            sent = {member.name: member for member in archive.getmembers()}
    except OSError as error:
        raise SandboxError(f"Cannot use {folder} as the workspace: {error}") from error
    request = {"action": "execute", "argv": ["tar", "-x"], "merge": True, "keep": 1000}
    fields, output = connection.submit(request, buffer.getvalue())[1].result()
    if fields["exit_code"]:
        raise SandboxError(f"Cannot copy {folder} in: {output.decode(errors='replace')}")
    return sent


def _copy_back(connection: Connection, folder: Path, sent: dict[str, tarfile.TarInfo]) -> None:
    """Apply what changed inside. Files that were only edited on the host stay as they are."""
    with tempfile.TemporaryFile() as file:

        def receive(fd: int, data: bytes) -> None:
            (file if fd == 1 else sys.stderr.buffer).write(data)

        connection.on_output = receive
        argv = ["tar", "-c", "--format=posix", "--hard-dereference", "."]
        request: dict[str, Any] = {"action": "execute", "argv": argv, "stream": True}
        complete = connection.submit(request)[1].result().fields["exit_code"] == 0
        file.seek(0)
        with tarfile.open(fileobj=file) as archive:
            found = {member.name: member for member in archive}
            for name in sorted(sent, reverse=True):
                if found[name].type != sent[name].type if name in found else complete:
                    with suppress(OSError):
                        (folder / name).rmdir() if sent[name].isdir() else (folder / name).unlink()
            for name, member in found.items():
                if name not in sent or _state(member) != _state(sent[name]):
                    try:
                        archive.extract(member, folder, filter="data")
                    except (tarfile.FilterError, OSError) as error:
                        print(f"Not copied back: {error}", file=sys.stderr)


def _state(member: tarfile.TarInfo) -> tuple[object, ...]:
    return member.type, member.size, member.mtime, member.mode & 0o100, member.linkname
