"""Files on their way to another machine."""

import hashlib
import io
import platform
import shutil
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from signoff.fixtures.cache import cache_folder
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Instance
from signoff.harness.lookup import ScenarioFolder, find_scenario

MAX_CODE_BYTES = 1024**3


def pack(root: Path, paths: Iterable[Path]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", dereference=True) as archive:
        for path in sorted(set(paths)):
            archive.add(path, path.relative_to(root).as_posix(), recursive=False)
    return buffer.getvalue()


def pack_instance(instance: Instance) -> bytes:
    return pack(instance.path, instance.path.rglob("*"))


def unpack(packed: bytes, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)  # what a killed run left
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(folder)
    return folder


@dataclass(frozen=True)
class Code:
    """A user's own files, and the one among them that matters."""

    packed: bytes
    inner: Path

    @classmethod
    def of(cls, root: Path, files: list[Path], inner: Path) -> "Code":
        if sum(file.stat().st_size for file in files) > MAX_CODE_BYTES:
            raise SignoffError(f"{inner} is too large to send to the cluster: more than 1 GiB.")
        return cls(pack(root, files), inner.relative_to(root))

    def install(self) -> Path:
        """It stays in this machine's cache, since processes that have imported it live on."""
        folder = cache_folder() / "sent" / hashlib.sha256(self.packed).hexdigest()[:20]
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                unpack(self.packed, folder.with_suffix(".draft")).rename(folder)
        return folder / self.inner


@dataclass(frozen=True)
class SentScenario:
    name: str
    fingerprint: str
    code: Code | None

    @classmethod
    def of(cls, folder: ScenarioFolder) -> "SentScenario":
        code = None
        if not folder.built_in:
            top = [*folder.packages_above(), folder.path][0]
            files = [*folder.source_files(), *ScenarioFolder(top).source_files()]
            modules = top.rglob("*.py") if top != folder.path else []
            code = Code.of(top.parent, [*files, *modules], folder.path)
        return cls(folder.name, folder.fingerprint(), code)

    def install(self) -> ScenarioFolder:
        folder = find_scenario(self.code.install() if self.code else self.name)
        if folder.fingerprint() != self.fingerprint:
            raise SignoffError(
                f"The node {platform.node()} has other code for {self.name} than the machine that "
                "runs the sweep. Install the same version of signoff on every node."
            )
        return folder


def sent_solver(file: Path) -> Code:
    """With the modules beside it, which it may import."""
    return Code.of(file.parent, list(file.parent.glob("*.py")), file)
