"""Starts the command server under bubblewrap: no daemon, no image, no root."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from signoff.sandboxes import guest, scratch
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.errors import LauncherUnavailableError
from signoff.sandboxes.mounts import TEXT_FILES, read_only_mounts
from signoff.sandboxes.package_manager import install_advice
from signoff.sandboxes.task_files import copy_task

NOBODY = 65534
NAMESPACES = ["--unshare-all", "--unshare-user"]
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


class BubblewrapLauncher:
    name = "bubblewrap"

    def check(self) -> str:
        if sys.platform != "linux":
            raise LauncherUnavailableError("bubblewrap runs only on Linux.", "Use Docker.")
        program = shutil.which("bwrap")
        if program is None:
            raise LauncherUnavailableError("bubblewrap is not installed.", install_advice())
        return _try_out(program)

    def prepare(self, config: SandboxConfig) -> None:
        read_only_mounts(config.packages)

    def launch(self, config: SandboxConfig) -> "BubblewrapBox":
        return BubblewrapBox(config)

    def remove_leftovers(self, name: str | None = None) -> list[str]:
        return scratch.remove_abandoned(name)


class BubblewrapBox:
    limits_processes = False

    def __init__(self, config: SandboxConfig) -> None:
        with ExitStack() as resources:
            self._scratch = scratch.Scratch()
            resources.callback(self._scratch.remove)
            self._socket, theirs = map(resources.enter_context, socket.socketpair())
            self._errors = self._scratch.path / "errors"
            self._start(config, theirs)
            self.release = resources.pop_all().close

    def read(self, size: int) -> bytes:
        return self._socket.recv(size)

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def place_task(self, folder: Path) -> None:
        copy_task(folder, self._scratch.task)

    def last_words(self) -> str:
        with suppress(OSError):
            return self._errors.read_text(errors="replace")[-2000:]
        return ""

    def stop(self) -> None:
        self._socket.shutdown(socket.SHUT_RDWR)
        # bwrap outlives the server, so while it runs the id is still the server's.
        if self._process.poll() is None and self.server_pid:
            with suppress(ProcessLookupError):
                os.kill(self.server_pid, signal.SIGKILL)
        self._process.wait()

    def _start(self, config: SandboxConfig, stream: socket.socket) -> None:
        program = shutil.which("bwrap") or "bwrap"
        with ExitStack() as ours, ExitStack() as theirs:
            theirs.enter_context(stream)
            inherited: list[int] = []

            def hand_over(fd: int) -> str:
                inherited.append(fd)
                theirs.callback(os.close, fd)
                return str(fd)

            info, info_end = os.pipe()
            info_file = ours.enter_context(os.fdopen(info))
            arguments = [*NAMESPACES, "--info-fd", hand_over(info_end), "--cap-drop", "ALL"]
            if _can_leave_root():
                gate_end, gate = os.pipe()
                ours.callback(os.close, gate)
                arguments += ["--userns-block-fd", hand_over(gate_end)]
                for capability in ("CAP_SETUID", "CAP_SETGID", "CAP_CHOWN"):
                    arguments += ["--cap-add", capability]
            else:
                arguments += ["--uid", str(guest.UID), "--gid", str(guest.UID)]
            arguments += _file_system(program, config, self._scratch.task)
            for path, text in TEXT_FILES.items():
                arguments += ["--perms", "644", "--file", hand_over(_in_memory(text)), path]
            arguments += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
            arguments += ["--as-pid-1", "--new-session", "--hostname", "sandbox"]
            self._process = subprocess.Popen(
                [program, *arguments, *guest.command("server")],
                stdin=stream.fileno(),
                stdout=stream.fileno(),
                stderr=theirs.enter_context(self._errors.open("wb")),
                pass_fds=inherited,
                env={},
                start_new_session=True,
            )
            theirs.close()
            # With no report, bwrap has failed, and the first request will say why.
            self.server_pid: int | None = json.loads(info_file.read() or "{}").get("child-pid")
            if self.server_pid and _can_leave_root():
                for name in ("uid_map", "gid_map"):
                    mapping = f"0 0 1\n{guest.UID} {NOBODY} 1\n"
                    Path(f"/proc/{self.server_pid}/{name}").write_text(mapping)


def _file_system(program: str, config: SandboxConfig, task: Path) -> list[str]:
    arguments = ["--proc", "/proc", "--dev", "/dev", "--dir", "/var"]
    for folder, size in config.writable_folders().items():
        arguments += ["--size", str(size)] if "--size" in _usage(program) else []
        arguments += ["--perms", "755" if folder == guest.WORKSPACE else "1777", "--tmpfs", folder]
    return [*arguments, *read_only_mounts(config.packages), "--ro-bind", str(task), "/task"]


@cache
def _can_leave_root() -> bool:
    """Root's sandboxes run as nobody: root owns /dev/null, and no process limit binds it."""
    ranges = [
        map(int, line.split()) for line in Path("/proc/self/uid_map").read_text().splitlines()
    ]
    return os.geteuid() == 0 and any(first <= NOBODY < first + n for first, _, n in ranges)


def _in_memory(text: str) -> int:
    fd = os.memfd_create("sandbox")
    os.pwrite(fd, text.encode(), 0)
    return fd


@cache
def _usage(program: str) -> str:
    return subprocess.run([program, "--help"], capture_output=True, text=True).stdout


@cache
def _try_out(program: str) -> str:
    """Make a throwaway sandbox, and describe the program if that works."""
    trial = [program, *NAMESPACES, "--ro-bind", "/", "/", "--proc", "/proc", program, "--version"]
    result = subprocess.run(trial, capture_output=True, text=True)
    if result.returncode == 0:
        unlimited = "" if "--size" in _usage(program) else ", too old to limit folder sizes"
        return result.stdout.strip() + unlimited
    problem = f"bubblewrap cannot make a sandbox here ({result.stderr.strip()})."
    if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1":
        raise LauncherUnavailableError(
            f"{problem} AppArmor restricts user namespaces, as on Ubuntu 24.04.",
            f"Give {program} an AppArmor profile that allows `userns` (see docs/sandbox.md).",
        )
    raise LauncherUnavailableError(
        problem, "Allow user namespaces (most containers forbid them), or use Docker."
    )
