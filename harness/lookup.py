"""Finding a scenario's folder, and telling when its code has changed."""

import ast
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import digest_files

PACKAGE = Path(__file__).resolve().parents[1]
BUILT_IN = PACKAGE / "tasks"
SHARED_FILES = ("fixtures/*.py", "scorers/*.py", "scorers/texts/*")
NOT_SOURCE = {"__pycache__", "logs", "tests"}


@dataclass(frozen=True)
class ScenarioFolder:
    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def built_in(self) -> bool:
        return self.path.parent == BUILT_IN

    @property
    def address(self) -> str:
        """What `find_scenario` takes to find it again."""
        return self.name if self.built_in else str(self.path)

    def packages_above(self) -> list[Path]:
        """The folders of the user's package that holds the scenario, if any, outermost first."""
        above = takewhile(lambda folder: (folder / "__init__.py").is_file(), self.path.parents)
        return [] if self.built_in else list(above)[::-1]

    def summary(self) -> str:
        """The first line of task.py's docstring, read without running anything."""
        docstring = ast.get_docstring(ast.parse((self.path / "task.py").read_bytes()))
        return (docstring or "").partition("\n")[0]

    def build_fingerprint(self) -> str:
        """Changes with any code or text that could change an instance."""
        own = [
            path
            for path in self.source_files()
            if path.relative_to(self.path).parts[0] not in ("scripted", "task.py")
        ]
        return digest_files(self.path, own) + _shared_digest(*SHARED_FILES) + self._package_digest()

    def fingerprint(self) -> str:
        """Changes with any code or text of the scenario, its scripted agents included."""
        shared = _shared_digest(
            *SHARED_FILES, "agents/*.py", "harness/scenario.py", "harness/jobs.py"
        )
        return digest_files(self.path, list(self.source_files())) + shared + self._package_digest()

    def _package_digest(self) -> str:
        """The scenario may import any other module of the package that it is in."""
        for top in self.packages_above()[:1]:
            modules = [path for path in sorted(top.rglob("*.py")) if self.path not in path.parents]
            return digest_files(top, modules)
        return ""

    def source_files(self) -> Iterator[Path]:
        for folder, folders, files in os.walk(self.path):
            folders[:] = sorted(name for name in folders if _is_source(name))
            paths = (Path(folder, name) for name in sorted(files) if _is_source(name))
            yield from filter(Path.is_file, paths)


def built_in_scenarios() -> list[ScenarioFolder]:
    return [ScenarioFolder(path.parent) for path in sorted(BUILT_IN.glob("*/task.py"))]


def find_scenario(address: str | Path) -> ScenarioFolder:
    """A scenario that comes with signoff, by name, or any scenario by the path of its folder."""
    known = {folder.name: folder for folder in built_in_scenarios()}
    path = Path(address).expanduser().resolve()
    named = known.get(str(address).lower().removeprefix("signoff/"))
    if named:
        return named
    if path.is_dir():
        for name in ("scenario.py", "task.py"):
            if not (path / name).is_file():
                raise SignoffError(f"{path} is not a scenario's folder: it has no {name}.")
        return ScenarioFolder(path)
    raise SignoffError(
        f"There is no scenario {str(address)!r}. Give one of {', '.join(known)}, "
        "or the path of a scenario's folder."
    )


def _is_source(name: str) -> bool:
    return name not in NOT_SOURCE and not name.startswith((".", "test_"))


def _shared_digest(*patterns: str) -> str:
    return digest_files(PACKAGE, [path for each in patterns for path in sorted(PACKAGE.glob(each))])
