"""`python -m signoff.sandboxes.install`: see to it that this machine has a sandbox."""

import os
import shutil
import subprocess
import sys

from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.launchers import SETTING, choose_launcher
from signoff.sandboxes.package_manager import install_steps


def main() -> None:
    if _problem() and _bubblewrap_would_help() and _may_install():
        print("Installing bubblewrap, for the sandbox.", flush=True)
        for step in install_steps():
            subprocess.run(step, stdin=subprocess.DEVNULL)
    sys.exit(_problem())


def _problem() -> str | None:
    try:
        choose_launcher()
    except SandboxError as error:
        return str(error)
    return None


def _bubblewrap_would_help() -> bool:
    wanted = os.environ.get(SETTING) in (None, "", "bubblewrap")
    return wanted and sys.platform == "linux" and not shutil.which("bwrap")


def _may_install() -> bool:
    """As root, or through a sudo that asks for no password."""
    if os.geteuid() == 0:
        return True
    sudo = shutil.which("sudo")
    return bool(sudo and subprocess.run([sudo, "-n", "true"], capture_output=True).returncode == 0)


if __name__ == "__main__":
    main()
