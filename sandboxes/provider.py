"""The Inspect sandbox provider `signoff`."""

import errno
import os
from typing import Any, Literal, overload

import anyio
from anyio.to_thread import run_sync
from inspect_ai.util import (
    ExecResult,
    OutputLimitExceededError,
    SandboxEnvironment,
    SandboxEnvironmentConfigType,
    SandboxEnvironmentLimits,
    SandboxTimeoutError,
    SandboxUserUnsupportedError,
    sandboxenv,
)

from signoff.sandboxes import cpus, guest
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.guest.protocol import Message
from signoff.sandboxes.launchers import Launcher, all_launchers, check_launchers, choose_launcher
from signoff.sandboxes.running import RunningSandbox

FILE_TIMEOUT = 180

# A run keeps its launcher: an engine that stumbles must not move later samples to bubblewrap.
_launchers: dict[SandboxConfig, Launcher] = {}


@sandboxenv(name="signoff")
class SignoffSandbox(SandboxEnvironment):
    def __init__(self, running: RunningSandbox) -> None:
        super().__init__()
        self.running = running

    @classmethod
    def config_deserialize(cls, config: dict[str, Any]) -> SandboxConfig:
        return SandboxConfig.model_validate(config)

    @classmethod
    async def task_init(cls, task_name: str, config: SandboxEnvironmentConfigType | None) -> None:
        await run_sync(_prepare, _settings(config))

    @classmethod
    async def sample_init(
        cls, task_name: str, config: SandboxEnvironmentConfigType | None, metadata: dict[str, str]
    ) -> dict[str, SandboxEnvironment]:
        # Shielded, so that a sandbox that has started always reaches someone who will close it.
        with anyio.CancelScope(shield=True):
            running = await run_sync(_start, _settings(config))
        return {"default": cls(running)}

    @classmethod
    async def sample_cleanup(
        cls,
        task_name: str,
        config: SandboxEnvironmentConfigType | None,
        environments: dict[str, SandboxEnvironment],
        interrupted: bool,
    ) -> None:
        with anyio.CancelScope(shield=True):
            for environment in environments.values():
                try:
                    await run_sync(environment.as_type(cls).running.close)
                finally:
                    cpus.release(environment.as_type(cls))

    @classmethod
    async def cli_cleanup(cls, id: str | None) -> None:
        usable = {check.name for check in check_launchers() if check.ok}
        launchers = [each for each in all_launchers() if each.name in usable]
        removed = [name for launcher in launchers for name in launcher.remove_leftovers(id)]
        print("\n".join(f"Removed {name}" for name in removed) or "Nothing to remove.")

    def default_polling_interval(self) -> float:
        return 0.2

    async def exec(
        self,
        cmd: list[str],
        input: str | bytes | None = None,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        user: str | None = None,
        timeout: int | None = None,
        timeout_retry: bool = True,
        concurrency: bool = True,
    ) -> ExecResult[str]:
        _require_own_user(user)
        if not cmd:
            raise ValueError("The command is empty.")
        keep = SandboxEnvironmentLimits.MAX_EXEC_OUTPUT_SIZE
        request = {"argv": cmd, "cwd": cwd, "env": env or {}, "timeout": timeout, "keep": keep}
        fields, body = await self.running.connection.request(
            {"action": "execute", **request}, _as_bytes(input or b"")
        )
        stdout = body[: fields["stdout_length"]].decode(errors="replace")
        stderr = body[fields["stdout_length"] :].decode(errors="replace")
        if fields["timed_out"]:
            message = f"Command timed out after {timeout} seconds"
            raise SandboxTimeoutError(message, stdout + stderr, reason="command")
        if fields["errno"] == errno.EACCES:
            raise PermissionError(errno.EACCES, stderr.strip())
        if fields["longest_stream"] > keep:
            limit = SandboxEnvironmentLimits.MAX_EXEC_OUTPUT_SIZE_STR
            raise OutputLimitExceededError(limit, stdout + stderr)
        return ExecResult(fields["exit_code"] == 0, fields["exit_code"], stdout, stderr)

    async def write_file(
        self, file: str, contents: str | bytes, *, user: str | None = None
    ) -> None:
        _require_own_user(user)
        await self._use_file("write_file", file, keep=1024, body=_as_bytes(contents))

    @overload
    async def read_file(
        self, file: str, text: Literal[True] = True, *, user: str | None = None
    ) -> str: ...

    @overload
    async def read_file(
        self, file: str, text: Literal[False], *, user: str | None = None
    ) -> bytes: ...

    async def read_file(
        self, file: str, text: bool = True, *, user: str | None = None
    ) -> str | bytes:
        _require_own_user(user)
        keep = SandboxEnvironmentLimits.MAX_READ_FILE_SIZE
        fields, body = await self._use_file("read_file", file, keep)
        if fields["longest_stream"] > keep:
            raise OutputLimitExceededError(SandboxEnvironmentLimits.MAX_READ_FILE_SIZE_STR, None)
        contents = body[: fields["stdout_length"]]
        return contents.decode() if text else contents

    async def _use_file(self, action: str, file: str, keep: int, body: bytes = b"") -> Message:
        request = {"action": action, "path": file, "keep": keep, "timeout": FILE_TIMEOUT}
        reply = await self.running.connection.request(request, body)
        number = reply.fields["errno"]
        if reply.fields["timed_out"]:
            raise TimeoutError(f"{file} did not answer in {FILE_TIMEOUT} seconds.")
        if number == errno.EROFS:
            raise PermissionError(errno.EACCES, "Permission denied (read-only folder)", file)
        if number:
            raise OSError(number, os.strerror(number), file)
        if reply.fields["exit_code"]:
            cause = reply.body[reply.fields["stdout_length"] :].decode(errors="replace").strip()
            raise OSError(errno.EIO, cause or "The transfer was killed", file)
        return reply


def _prepare(config: SandboxConfig) -> Launcher:
    launcher = choose_launcher()
    launcher.prepare(config)
    _launchers[config] = launcher
    return launcher


def _start(config: SandboxConfig) -> RunningSandbox:
    return RunningSandbox(_launchers.get(config) or _prepare(config), config)


def _settings(config: SandboxEnvironmentConfigType | None) -> SandboxConfig:
    if config is None:
        return SandboxConfig()
    if isinstance(config, SandboxConfig):
        return config
    raise SandboxError(f"The signoff sandbox takes a SandboxConfig, not {config!r}.")


def _require_own_user(user: str | None) -> None:
    if user not in (None, guest.USER, str(guest.UID)):
        raise SandboxUserUnsupportedError(
            f"The signoff sandbox has one user, {guest.USER}, and cannot act as {user!r}."
        )


def _as_bytes(data: str | bytes) -> bytes:
    return data.encode() if isinstance(data, str) else data
