"""Downloads the image's packages on the host, where the user's pip settings apply."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.packages import installed_closure, requirements

TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
OLDEST_GLIBC_MINOR = 17


@dataclass(frozen=True)
class Platform:
    python: str
    machine: str
    glibc_minor: int

    def pip_options(self) -> list[str]:
        # pip does not widen a manylinux_2_N tag to the older ones, so each is named.
        minors = range(self.glibc_minor, OLDEST_GLIBC_MINOR - 1, -1)
        tags = [*(f"manylinux_2_{minor}" for minor in minors), "manylinux2014"]
        options = [f"--platform={tag}_{self.machine}" for tag in tags]
        return [*options, f"--python-version={self.python}", "--only-binary=:all:"]


def pins(packages: tuple[str, ...]) -> dict[str, str]:
    """The versions beside the harness, so that agent and grader compute alike."""
    found = {each.name: Version(each.version).public for each in installed_closure(packages)}
    # The plain Linux wheel would bring gigabytes of CUDA.
    return dict(sorted((found | {"torch": f"{found['torch']}+cpu"}).items()))


def download(packages: tuple[str, ...], platform: Platform, folder: Path) -> None:
    versions = pins(packages)
    options = ["--dest", str(folder), *platform.pip_options()]
    torch = [*options, "--no-deps", f"torch=={versions['torch']}"]
    # A mirror or a folder of the user's comes first, so that a closed network works.
    if not _pip(torch, quiet=True):
        _pip([*torch, "--index-url", TORCH_CPU_INDEX])
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as constraints:
        constraints.writelines(f"{name}=={version}\n" for name, version in versions.items())
        constraints.flush()
        options += ["--find-links", str(folder), "--constraint", constraints.name]
        if not _pip([*options, *map(str, requirements(packages))]):
            raise SandboxError(
                f"pip could not download the sandbox's packages for Python {platform.python} on "
                f"{platform.machine}; its message is above. On Linux, SIGNOFF_LAUNCHER=bubblewrap "
                "needs no download."
            )


def _pip(arguments: list[str], quiet: bool = False) -> bool:
    command = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", *arguments]
    # Standard output is the caller's, and may have to hold JSON alone.
    shown = subprocess.DEVNULL if quiet else 2
    return not subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=shown, stderr=shown
    ).returncode
