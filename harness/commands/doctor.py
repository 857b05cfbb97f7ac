"""`signoff doctor`"""

import os
from collections.abc import Callable
from importlib.metadata import version

import typer

from signoff.fixtures.cache import cache_folder, require_writable_cache
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import current_salt, salt_hash
from signoff.harness.machine import cpu_count
from signoff.sandboxes.errors import SandboxError

API_KEYS = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY"}


def doctor() -> None:
    """Say what works on this machine, and the fix for what does not."""
    from dotenv import find_dotenv, load_dotenv

    from signoff.sandboxes.launchers import check_launchers

    load_dotenv(find_dotenv(usecwd=True))  # as Inspect does
    names = ("signoff", "inspect-ai", "torch")
    _say("ok", "packages", ", ".join(f"{name} {version(name)}" for name in names))
    _say("ok" if cpu_count() >= 2 else "note", "CPUs", f"{cpu_count()}; an episode is allowed 2")
    for check in check_launchers():
        _say("ok" if check.ok else "note", check.name, f"{check.detail} {check.fix}".strip())
    works = [_check("sandbox", _try_sandbox), _check("cache", _try_cache)]
    for provider, key in API_KEYS.items():
        if os.environ.get(key):
            _say("ok", provider, f"{key} is set")
        else:
            _say("note", provider, f"Set {key} to use --model {provider}/NAME.")
    salt = salt_hash(current_salt())
    _say("ok", "suite", f"private, salt {salt}" if salt else "public; SIGNOFF_SALT is not set")
    if not all(works):
        raise typer.Exit(1)


def _try_sandbox() -> str:
    from signoff.sandboxes.launchers import choose_launcher

    return f"episodes run on {choose_launcher().name}"


def _try_cache() -> str:
    require_writable_cache()
    return str(cache_folder())


def _check(name: str, attempt: Callable[[], str]) -> bool:
    try:
        _say("ok", name, attempt())
    except (SignoffError, SandboxError) as error:
        _say("FAIL", name, str(error))
        return False
    return True


def _say(state: str, name: str, detail: str) -> None:
    print(f"{state:<5}{name:<12}{detail}")
