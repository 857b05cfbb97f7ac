"""The ways to start a sandbox, and the choice between them."""

import os
from dataclasses import dataclass
from typing import Protocol

from signoff.sandboxes.bubblewrap import BubblewrapLauncher
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.connection import Box
from signoff.sandboxes.errors import LauncherUnavailableError, SandboxError

SETTING = "SIGNOFF_LAUNCHER"


class Launcher(Protocol):
    name: str

    def check(self) -> str:
        """Describe what will be used, or raise LauncherUnavailableError."""

    def prepare(self, config: SandboxConfig) -> None:
        """Do the slow work that all sandboxes of this configuration share."""

    def launch(self, config: SandboxConfig) -> Box: ...

    def remove_leftovers(self, name: str | None = None) -> list[str]:
        """Remove what killed runs left, or the one thing named. Returns the names."""


@dataclass(frozen=True)
class LauncherCheck:
    name: str
    ok: bool
    detail: str
    fix: str = ""


def all_launchers() -> list[Launcher]:
    """In order of preference."""
    # Inspect loads this module for every eval, and most have no use for the Docker SDK.
    from signoff.sandboxes.container import DockerLauncher

    return [DockerLauncher(), BubblewrapLauncher()]


def check_launchers() -> list[LauncherCheck]:
    return [_check(launcher) for launcher in all_launchers()]


def choose_launcher() -> Launcher:
    """The launcher that SIGNOFF_LAUNCHER names, or else the first that works."""
    wanted = os.environ.get(SETTING)
    launchers = [launcher for launcher in all_launchers() if not wanted or launcher.name == wanted]
    if not launchers:
        raise SandboxError(f"{SETTING} is {wanted!r}. It must be 'docker' or 'bubblewrap'.")
    problems = []
    for launcher in launchers:
        check = _check(launcher)
        if check.ok:
            return launcher
        problems.append(f"  {check.detail} {check.fix}")
    heading = f"{SETTING} asks for {wanted}." if wanted else "No sandbox works. Either will do:"
    raise SandboxError("\n".join([heading, *problems]))


def _check(launcher: Launcher) -> LauncherCheck:
    try:
        return LauncherCheck(launcher.name, True, launcher.check())
    except LauncherUnavailableError as error:
        return LauncherCheck(launcher.name, False, error.problem, error.fix)
