"""What one sandbox may use."""

from packaging.requirements import Requirement
from pydantic import BaseModel, PositiveInt, field_validator

MIB = 1024**2
SMALL_FOLDER_MB = 256


class SandboxConfig(BaseModel, frozen=True, extra="forbid"):
    """Limits and packages, as in `SandboxEnvironmentSpec("signoff", SandboxConfig(cpus=4))`."""

    cpus: PositiveInt = 2
    memory_mb: PositiveInt = 4096
    """For all processes together. Files do not count."""
    processes: PositiveInt = 512
    """Processes and threads."""
    workspace_mb: PositiveInt = 2048
    tmp_mb: PositiveInt = 1024
    packages: tuple[str, ...] = ()
    """Pip requirements to offer besides those in requirements.txt."""

    @field_validator("packages")
    @classmethod
    def _are_requirements(cls, packages: tuple[str, ...]) -> tuple[str, ...]:
        for package in packages:
            Requirement(package)
        return packages

    def writable_folders(self) -> dict[str, int]:
        """Every folder that a command can write to, with its size in bytes."""
        return {
            "/workspace": self.workspace_mb * MIB,
            "/tmp": self.tmp_mb * MIB,
            "/var/tmp": SMALL_FOLDER_MB * MIB,
            "/dev/shm": SMALL_FOLDER_MB * MIB,
        }
