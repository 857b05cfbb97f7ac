"""Copies a task's files with none of the host's times, owners or permissions."""

import io
import os
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path

from signoff.sandboxes.errors import SandboxError

FILE_TIME = 1_700_000_000


def copy_task(folder: Path, target: Path) -> None:
    made = [(target, 0o755)]
    for source, name, mode in _entries(folder):
        if source.is_dir():
            (target / name).mkdir(exist_ok=True)
        else:
            shutil.copyfile(source, target / name)
        made.append((target / name, mode))
    for path, mode in made:
        path.chmod(mode)
        os.utime(path, (FILE_TIME, FILE_TIME))


def task_archive(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for source, name, mode in _entries(folder):
            member = tarfile.TarInfo(name)
            member.mode, member.mtime = mode, FILE_TIME
            if source.is_dir():
                member.type = tarfile.DIRTYPE
                archive.addfile(member)
            else:
                member.size = source.stat().st_size
                with source.open("rb") as file:
                    archive.addfile(member, file)
    return buffer.getvalue()


def _entries(folder: Path) -> Iterator[tuple[Path, str, int]]:
    """Path, relative name and mode, in an order that says nothing of how the folder was made."""
    if not folder.is_dir():
        raise SandboxError(f"The task folder {folder} does not exist.")
    for path in sorted(folder.rglob("*")):
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            raise SandboxError(f"A task holds only plain files and folders, and {path} is neither.")
        mode = 0o755 if path.is_dir() or path.stat().st_mode & 0o100 else 0o644
        yield path, path.relative_to(folder).as_posix(), mode
