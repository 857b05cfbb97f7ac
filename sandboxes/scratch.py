"""The host folder of a bubblewrap sandbox. It is locked while in use, so leftovers show."""

import fcntl
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

PREFIX = "sandbox-root-"


class Scratch:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=PREFIX))
        self._lock = os.open(self.path, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        self.task = self.path / "task"
        self.task.mkdir()
        self.task.chmod(0o755)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        os.close(self._lock)


def remove_abandoned(name: str | None = None) -> list[str]:
    """Remove this user's folders whose harness was killed, or the one named. Returns names."""
    removed = []
    # `task` is made after the lock is taken, so a sandbox that is starting is never matched.
    for task in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/task"):
        folder = task.parent
        with suppress(OSError):
            if folder.lstat().st_uid != os.getuid() or name not in (None, folder.name):
                continue
            lock = os.open(folder, os.O_RDONLY)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)
                removed.append(folder.name)
            finally:
                os.close(lock)
    return removed
