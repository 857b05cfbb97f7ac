"""Reaches the Docker engine, and retries what may pass."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import docker
from docker.errors import APIError, DockerException
from requests import exceptions as http
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from signoff.sandboxes.errors import LauncherUnavailableError, SandboxError

T = TypeVar("T")

ATTEMPTS = 5
REQUEST_TIMEOUT = 120
CHECK_TIMEOUT = 10
# Two threads share a container's stream, which TLS and SSH connections do not allow.
PLAIN_SOCKETS = ("http+docker://localhost", "http://")


def connect(version: str | None = None, timeout: int = REQUEST_TIMEOUT) -> docker.APIClient:
    """The engine that the `docker` command would use. With no version, it is asked for one."""
    return docker.from_env(version=version, timeout=timeout).api


def find() -> docker.APIClient:
    """Connect, or raise LauncherUnavailableError."""
    try:
        api = connect(timeout=CHECK_TIMEOUT)
    except DockerException as error:
        cause = _first_cause(error)
        if isinstance(cause, PermissionError):
            raise LauncherUnavailableError(
                "The Docker socket refuses this user.",
                "Run `sudo usermod -aG docker $USER` and log in again, or use rootless Docker.",
            ) from error
        raise LauncherUnavailableError(
            f"No Docker engine answers ({cause}).", "Install Docker and start it."
        ) from error
    if not api.base_url.startswith(PLAIN_SOCKETS):
        api.close()
        raise LauncherUnavailableError(
            "The Docker engine is behind TLS or SSH, which the sandbox cannot use.",
            "Forward its socket (ssh -L), and point DOCKER_HOST at that.",
        )
    return api


def retried(purpose: str, operation: Callable[[], T]) -> T:
    """Do something that is safe to repeat. No command of an agent's goes through here."""
    retrying = Retrying(
        retry=retry_if_exception(_is_transient),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_random_exponential(multiplier=0.25),
        reraise=True,
    )
    with explained(purpose):
        return retrying(operation)


@contextmanager
def explained(purpose: str) -> Iterator[None]:
    try:
        yield
    except (DockerException, http.RequestException) as error:
        cause = error.explanation if isinstance(error, APIError) else _first_cause(error)
        raise SandboxError(f"Docker could not {purpose}: {cause}") from error


def _is_transient(error: BaseException) -> bool:
    if isinstance(error, APIError):
        return bool(error.is_server_error())
    return isinstance(error, http.ConnectionError | http.Timeout)


def _first_cause(error: BaseException) -> BaseException:
    """The SDK buries the operating system's error under three others."""
    while not isinstance(error, TimeoutError) and (earlier := error.__cause__ or error.__context__):
        error = earlier
    return error
