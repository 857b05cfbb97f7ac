"""How this system installs bubblewrap."""

import os
import shlex
import shutil

INSTALL_STEPS = {
    "apt-get": [["update", "-qq"], ["install", "-y", "bubblewrap"]],
    "dnf": [["install", "-y", "bubblewrap"]],
    "zypper": [["--non-interactive", "install", "bubblewrap"]],
    "pacman": [["-S", "--noconfirm", "bubblewrap"]],
    "apk": [["add", "bubblewrap"]],
}


def install_steps() -> list[list[str]]:
    """The commands to run, or none if the package manager is unknown."""
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    for manager, steps in INSTALL_STEPS.items():
        if shutil.which(manager):
            return [[*sudo, manager, *step] for step in steps]
    return []


def install_advice() -> str:
    command = " && ".join(map(shlex.join, install_steps()))
    return f"Run: {command}" if command else "Install the system's `bubblewrap` package."
