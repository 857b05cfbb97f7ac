"""Starts the command server in a Docker container, and talks to it over one attached stream."""

import socket
import struct
import uuid
from contextlib import ExitStack, closing, suppress
from functools import cached_property, partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

from docker import APIClient
from docker.errors import APIError, NotFound
from docker.types import LogConfig

from signoff.sandboxes import engine, guest
from signoff.sandboxes.config import MIB, SandboxConfig
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.guest.protocol import read_exactly
from signoff.sandboxes.image import ensure_image
from signoff.sandboxes.task_files import task_archive

LABEL = "signoff.sandbox"
FRAME = struct.Struct("!BxxxI")
"""Docker heads each piece of output with its stream's number and its length."""
SERVER_MB = 256


class DockerLauncher:
    name = "docker"

    def __init__(self) -> None:
        self._images: dict[tuple[str, ...], str] = {}
        self._version: str | None = None

    def check(self) -> str:
        with closing(engine.find()) as api:
            self._version = api.api_version
        return f"Docker Engine {self._info['ServerVersion']}"

    def prepare(self, config: SandboxConfig) -> None:
        if config.packages not in self._images:
            with closing(self._connect()) as api:
                self._images[config.packages] = ensure_image(api, config.packages)

    def launch(self, config: SandboxConfig) -> "DockerBox":
        self.prepare(config)
        image, settings = self._images[config.packages], _host_config(config, self._info)
        return engine.retried(
            "start a sandbox", lambda: DockerBox(self._connect(), image, settings)
        )

    def remove_leftovers(self, name: str | None = None) -> list[str]:
        """A running sandbox has a harness, or it would have ended. It goes only if named."""
        stopped = {} if name else {"status": ["created", "exited", "dead"]}
        with closing(self._connect()) as api:
            listing = partial(api.containers, all=True, filters={"label": LABEL, **stopped})
            found = engine.retried("list its containers", listing)
            names = [container["Labels"][LABEL] for container in found]
            names = [each for each in names if name in (None, each)]
            for each in names:
                engine.retried(f"remove {each}", partial(_remove, api, each))
        return names

    def _connect(self) -> APIClient:
        return engine.connect(self._version)

    @cached_property
    def _info(self) -> dict[str, Any]:
        with closing(self._connect()) as api:
            return engine.retried("describe itself", api.info)


class DockerBox:
    def __init__(self, api: APIClient, image: str, settings: dict[str, Any]) -> None:
        self.name = f"signoff-{uuid.uuid4().hex[:12]}"
        self.limits_processes = "pids_limit" in settings
        self._api = api
        self._errors = b""
        self._left_in_frame = 0
        with ExitStack() as resources:
            resources.callback(api.close)
            try:
                self._start(image, settings, resources)
            except BaseException:
                with suppress(SandboxError):
                    self._remove()
                raise
            self.release = resources.pop_all().close

    def read(self, size: int) -> bytes:
        while not self._left_in_frame:
            stream, length = FRAME.unpack(read_exactly(self._socket.recv, FRAME.size))
            if stream == 1:
                self._left_in_frame = length
            else:
                self._errors = (self._errors + read_exactly(self._socket.recv, length))[-2000:]
        data = self._socket.recv(min(size, self._left_in_frame))
        self._left_in_frame -= len(data)
        return data

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def place_task(self, folder: Path) -> None:
        # Copied, not mounted: the engine may be in a virtual machine that cannot see the folder.
        copy = partial(self._api.put_archive, self.name, "/task", task_archive(folder))
        engine.retried("copy the task into the sandbox", copy)

    def last_words(self) -> str:
        return self._errors.decode(errors="replace")

    def stop(self) -> None:
        try:
            self._remove()
        finally:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _start(self, image: str, settings: dict[str, Any], resources: ExitStack) -> None:
        # The server's input closes with our socket, so a killed harness leaves no container.
        self._api.create_container(
            image,
            guest.command("server"),
            name=self.name,
            labels={LABEL: self.name},
            hostname="sandbox",
            stdin_open=True,
            volumes=["/task"],
            host_config=self._api.create_host_config(**settings),
            use_config_proxy=False,
        )
        streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
        attached: Any = self._api.attach_socket(self.name, streams)
        resources.callback(attached._response.close)
        self._socket: socket.socket = attached._sock
        self._socket.settimeout(None)
        self._api.start(self.name)

    def _remove(self) -> None:
        engine.retried(f"remove {self.name}", partial(_remove, self._api, self.name))


def _host_config(config: SandboxConfig, info: dict[str, Any]) -> dict[str, Any]:
    folders = config.writable_folders()
    settings: dict[str, Any] = {
        "auto_remove": True,
        "init": False,
        "network_mode": "none",
        "read_only": True,
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges"],
        "log_config": LogConfig(type="none"),
        "tmpfs": {folder: f"exec,size={size},{_owner(folder)}" for folder, size in folders.items()},
    }
    # A rootless engine has only the controllers that the system delegates to it.
    if info["CpuCfsQuota"]:
        settings["nano_cpus"] = min(config.cpus, info["NCPU"]) * 10**9
    if info["PidsLimit"]:
        settings["pids_limit"] = config.processes
    if info["MemoryLimit"]:
        # The server holds processes to their share. This ceiling counts files too.
        ceiling = (config.memory_mb + SERVER_MB) * MIB + sum(folders.values())
        settings["mem_limit"] = settings["memswap_limit"] = ceiling
    return settings


def _owner(folder: str) -> str:
    return f"uid={guest.UID},gid={guest.UID},mode=755" if folder == guest.WORKSPACE else "mode=1777"


def _remove(api: APIClient, name: str) -> None:
    """Return once the container is gone, whoever removes it."""
    with suppress(NotFound):
        try:
            api.remove_container(name, v=True, force=True)
        except APIError as error:
            if error.status_code != HTTPStatus.CONFLICT:
                raise
            api.wait(name, timeout=engine.REQUEST_TIMEOUT, condition="removed")
