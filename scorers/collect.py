"""Takes one snapshot of a submission folder. It follows no link and reads only regular files.

It needs nothing but the standard library, so the same code runs inside and outside the sandbox:
`python collect.py FOLDER GRADED_FILE...` prints the snapshot as JSON.
"""

import base64
import json
import os
import posixpath
import stat
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

FOLDER = "/workspace/submission"
MAX_FILE_BYTES = 2_000_000
MAX_TOTAL_BYTES = 6_000_000
MAX_ENTRIES = 200
MAX_DEPTH = 8


class Snapshot:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: dict[str, bytes] = {}
        self.skipped: dict[str, str] = {}  # name -> the reason

    def take(self, name: str) -> None:
        if name in self.files or name in self.skipped:
            return
        try:
            self.files[name] = self._read(name)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.skipped[name] = error.strerror or str(error)

    def take_the_rest(self) -> None:
        """Shallow files first, and no more than MAX_ENTRIES files and folders."""
        folders, room = deque([""]), MAX_ENTRIES
        while folders:
            folder = folders.popleft()
            try:
                self._refuse_links(folder)
                names = [folder + entry.name for entry in sorted((self.root / folder).iterdir())]
            except FileNotFoundError:
                continue
            except OSError as error:
                self.skipped[folder or "./"] = error.strerror or str(error)
                continue
            names = [name for name in names if name not in self.files]
            if names[room:]:
                reason = f"{len(names[room:])} entries are past the limit of {MAX_ENTRIES}"
                self.skipped[f"{folder}*"] = reason
            for name in names[:room]:
                if os.path.isdir(self.root / name) and not os.path.islink(self.root / name):  # noqa: PTH112, PTH114 (these never raise)
                    folders.append(f"{name}/")
                else:
                    self.take(name)
            room = max(room - len(names), 0)

    def _read(self, name: str) -> bytes:
        self._refuse_links(name)
        path = self.root / name
        if not stat.S_ISREG(path.lstat().st_mode):
            raise OSError("it is not a regular file")
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:  # noqa: PTH123
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise OSError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
        if len(data) + sum(map(len, self.files.values())) > MAX_TOTAL_BYTES:
            raise OSError(f"it takes the submission past {MAX_TOTAL_BYTES:,} bytes")
        return data

    def _refuse_links(self, name: str) -> None:
        parts = Path(name).parts
        if len(parts) > MAX_DEPTH:
            raise OSError(f"it is nested more than {MAX_DEPTH} deep")
        for depth in range(len(parts) + 1):
            if stat.S_ISLNK(self.root.joinpath(*parts[:depth]).lstat().st_mode):
                which = "it" if depth == len(parts) else "a folder above it"
                raise OSError(f"{which} is a link, and links are not followed; copy the file")


def collect(root: Path, graded: Iterable[str]) -> Snapshot:
    """The graded files, then the files that they name, then whatever else there is room for."""
    snapshot = Snapshot(root)
    for name in graded:
        snapshot.take(name)
    for data in list(snapshot.files.values()):
        for text in _strings(data):
            name_inside = name_under(FOLDER, text)
            full = len(snapshot.files) + len(snapshot.skipped) >= MAX_ENTRIES
            if name_inside and not full and os.path.lexists(root / name_inside):
                snapshot.take(name_inside)
    snapshot.take_the_rest()
    return snapshot


def name_under(folder: str, path: str) -> str | None:
    """The part of `path` below `folder`, if any. A relative path starts at the submission."""
    full = posixpath.normpath(posixpath.join(FOLDER, path.strip()))
    return full.removeprefix(f"{folder}/") if full.startswith(f"{folder}/") else None


def _strings(data: bytes) -> Iterator[str]:
    try:
        waiting = [json.loads(data)]
    except (ValueError, RecursionError):
        return
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            waiting.extend(value.values() if isinstance(value, dict) else value)


def to_json(snapshot: Snapshot) -> str:
    def printable(name: str) -> str:
        return os.fsencode(name).decode(errors="backslashreplace")

    files = {printable(k): base64.urlsafe_b64encode(v).decode() for k, v in snapshot.files.items()}
    skipped = {printable(k): reason for k, reason in snapshot.skipped.items()}
    return json.dumps({"files": files, "skipped": skipped})


if __name__ == "__main__":
    print(to_json(collect(Path(sys.argv[1]), sys.argv[2:])))
