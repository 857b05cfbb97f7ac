"""Which installed packages a sandbox is offered."""

from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from signoff.sandboxes.errors import SandboxError

REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def requirements(extra: tuple[str, ...]) -> list[Requirement]:
    return [Requirement(line) for line in (*REQUIREMENTS.read_text().splitlines(), *extra)]


@cache
def installed_closure(extra: tuple[str, ...]) -> list[metadata.Distribution]:
    """The required packages and all that they depend on, as installed beside the harness."""
    found: dict[str, metadata.Distribution] = {}
    seen: set[tuple[str, str]] = set()
    queue = requirements(extra)
    queue = [wanted for wanted in queue if not wanted.marker or wanted.marker.evaluate()]
    for wanted in queue:
        name = canonicalize_name(wanted.name)
        found[name] = _installed(wanted)
        for option in {"", *wanted.extras}:
            if (name, option) not in seen:
                seen.add((name, option))
                queue += [
                    needed
                    for needed in map(Requirement, found[name].requires or [])
                    if not needed.marker or needed.marker.evaluate({"extra": option})
                ]
    return list(found.values())


def _installed(wanted: Requirement) -> metadata.Distribution:
    try:
        distribution = metadata.distribution(wanted.name)
    except metadata.PackageNotFoundError:
        state = "it is not installed"
    else:
        if wanted.specifier.contains(distribution.version, prereleases=True):
            return distribution
        state = f"{distribution.version} is installed"
    requirement = f"{wanted.name}{wanted.specifier}"
    raise SandboxError(
        f"The sandbox needs {requirement}, but {state}. Run: pip install '{requirement}'"
    )
