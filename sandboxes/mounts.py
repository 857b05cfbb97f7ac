"""The read-only part of a bubblewrap sandbox: the host's programs, and a Python made of parts."""

import csv
import site
import sys
import sysconfig
from functools import cache
from importlib.metadata import Distribution
from importlib.util import cache_from_source
from pathlib import Path, PurePosixPath

from signoff.sandboxes import guest
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.packages import installed_closure

# Not /usr/local or /usr/src, where people keep their own things.
SYSTEM = [
    *(f"/usr/{name}" for name in ("bin", "sbin", "lib", "lib64", "libexec", "share", "include")),
    *("/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
    # Inspect reads it before it installs text_editor() and bash_session().
    "/etc/os-release",
]
VERSIONED_PYTHON = f"python{sysconfig.get_python_version()}"
VENV = PurePosixPath(guest.PYTHON).parents[1]
SITE_PACKAGES = VENV / "lib" / VERSIONED_PYTHON / "site-packages"
INTERPRETER = Path(getattr(sys, "_base_executable", sys.executable)).resolve()

TEXT_FILES = {
    "/etc/passwd": (
        f"root:x:0:0::/:/bin/false\n{guest.USER}:x:{guest.UID}:{guest.UID}::"
        f"{guest.WORKSPACE}:/bin/bash\nnobody:x:65534:65534::/:/bin/false\n"
    ),
    "/etc/group": f"root:x:0:\n{guest.USER}:x:{guest.UID}:\nnogroup:x:65534:\n",
    "/etc/hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    "/etc/profile": f'PATH="{VENV}/bin:$PATH"\n',
    f"{VENV}/pyvenv.cfg": f"home = {INTERPRETER.parent}\ninclude-system-site-packages = false\n",
}


@cache
def read_only_mounts(extra_packages: tuple[str, ...]) -> list[str]:
    """Arguments for bwrap."""
    arguments = ["--dir", "/etc", "--dir", "/usr"]
    for path in map(Path, SYSTEM):
        if path.is_symlink() and path.parent in (Path("/"), Path("/usr")):
            arguments += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            arguments += _bind(path, path)
    arguments += _interpreter()
    # Each package is bound by itself, so that its neighbours, signoff among them, stay unseen.
    entries = {guest.PACKAGE: Path(guest.__file__).parent}
    for distribution in installed_closure(extra_packages):
        entries |= _entries(distribution)
    for name, source in entries.items():
        arguments += _bind(source, SITE_PACKAGES / name)
    return arguments


def _interpreter() -> list[str]:
    """Python stays at its own path, by which it finds its libraries."""
    prefix = Path(sys.base_prefix).resolve()
    parts = dict.fromkeys([prefix / "lib", prefix / sys.platlibdir, INTERPRETER])
    arguments = []
    for part in parts:
        if part.exists() and not any(part.is_relative_to(folder) for folder in SYSTEM):
            arguments += _bind(part, part)
    shown = [*parts, *map(Path, SYSTEM)]
    others = [*site.getsitepackages([str(prefix), sys.prefix]), str(Path(__file__).parents[1])]
    for folder in sorted({Path(other).resolve() for other in others}):
        if folder.is_dir() and any(map(folder.is_relative_to, shown)):
            arguments += ["--tmpfs", str(folder), "--remount-ro", str(folder)]
    arguments += ["--dir", f"{VENV}/bin"]
    for name in ("python", "python3", VERSIONED_PYTHON):
        arguments += ["--symlink", str(INTERPRETER), f"{VENV}/bin/{name}"]
    return [*arguments, "--symlink", "lib", f"{VENV}/lib64"]


def _entries(distribution: Distribution) -> dict[str, Path]:
    """The files and folders that a package put directly into site-packages."""
    record = distribution.read_text("RECORD")
    if record is None:
        raise SandboxError(
            f"{distribution.name} has no list of its files, so the sandbox cannot be given it. "
            f"Run: pip install --force-reinstall {distribution.name}"
        )
    names = {row[0].partition("/")[0] for row in csv.reader(record.splitlines()) if row}
    names -= {"", "..", "__pycache__"}
    names |= {cache_from_source(name) for name in names if name.endswith(".py")}
    paths = {name: Path(str(distribution.locate_file(name))) for name in sorted(names)}
    return {name: path for name, path in paths.items() if path.exists()}


def _bind(source: Path, target: Path | PurePosixPath) -> list[str]:
    # Left to itself, bwrap may make parent folders that only their owner can enter.
    return ["--dir", str(target.parent), "--ro-bind", str(source), str(target)]
