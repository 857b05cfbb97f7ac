"""Connects this process's standard streams to a command in a sandbox."""

import os
import shutil
import signal
import termios
import threading
import tty
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from signoff.sandboxes import guest
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.connection import Connection
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.launchers import choose_launcher
from signoff.sandboxes.running import RunningSandbox
from signoff.sandboxes.workspace import kept_workspace


def open_shell(
    task: Path, workspace: Path | None, command: list[str], config: SandboxConfig
) -> int:
    """Run the command, or bash, as an agent would, and return its exit code.

    The workspace folder is copied in first, and the changes are copied back at the end.
    """
    launcher = choose_launcher()
    launcher.prepare(config)
    with closing(RunningSandbox(launcher, config)) as sandbox:
        sandbox.box.place_task(task)
        with kept_workspace(sandbox.connection, workspace) if workspace else nullcontext():
            return _attach(sandbox.connection, command or ["bash"])


def _attach(connection: Connection, argv: list[str]) -> int:
    interactive, env = os.isatty(0) and os.isatty(1), {}
    if interactive:
        columns, rows = shutil.get_terminal_size()
        argv = [*guest.command("terminal"), str(rows), str(columns), *argv]
        env = {"TERM": os.environ.get("TERM", "xterm")}

    def show(fd: int, data: bytes) -> None:
        try:
            with open(fd, "wb", closefd=False) as stream:
                stream.write(data)
        except BrokenPipeError:
            connection.submit({"action": "stop_all"})

    connection.on_output = show
    with _raw_terminal() if interactive else nullcontext():
        job, reply = connection.submit(
            {"action": "execute", "argv": argv, "env": env, "stream": True}
        )
        threading.Thread(target=_forward_input, args=(connection, job), daemon=True).start()
        try:
            return int(reply.result().fields["exit_code"])
        except KeyboardInterrupt:
            return 128 + signal.SIGINT


def _forward_input(connection: Connection, job: int) -> None:
    feed = {"action": "feed", "job": job}
    with suppress(SandboxError):
        with suppress(OSError):
            while data := os.read(0, 1 << 16):
                connection.submit(feed, data)[1].result()
        connection.submit(feed)


@contextmanager
def _raw_terminal() -> Iterator[None]:
    settings = termios.tcgetattr(0)
    tty.setraw(0)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, settings)
