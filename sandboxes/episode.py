"""What an episode needs of its sandbox, on our provider or on Inspect's stock Docker provider."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync
from inspect_ai.util import SandboxEnvironment
from inspect_ai.util._sandbox.local import LocalSandboxEnvironment
from pydantic import BaseModel

from signoff.sandboxes import cpus as cpu_pool
from signoff.sandboxes import guest, stock
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.guest.protocol import Message
from signoff.sandboxes.provider import SignoffSandbox
from signoff.sandboxes.task_files import task_archive

LOCAL_IS_REFUSED = (
    "The `local` sandbox is refused: it runs the agent's commands on this machine, where they "
    "can read the answers and your API keys. Leave out --sandbox to use the signoff sandbox."
)


@dataclass(frozen=True)
class CommandResult:
    exit_code: int
    output: str
    timed_out: bool
    seconds: float


class SandboxFacts(BaseModel, frozen=True):
    launcher: str
    """`docker`, `bubblewrap`, or `stock` for a provider that is not ours."""
    cpus: int
    packages: dict[str, str]


async def require_isolation(env: SandboxEnvironment) -> None:
    try:
        env.as_type(LocalSandboxEnvironment)
    except TypeError:
        return
    raise SandboxError(LOCAL_IS_REFUSED)


async def claim_cpus(env: SandboxEnvironment, cpus: int) -> None:
    """Wait until that many CPUs are free, or all there are, and hold the sandbox to them."""
    if ours := _ours(env):
        ours.running.pin(await cpu_pool.claim(ours, ours.running.machine_cpus, cpus))
    else:
        await cpu_pool.claim(env, (await _facts(env))["cpus"], cpus)


async def release_cpus(env: SandboxEnvironment) -> None:
    cpu_pool.release(_ours(env) or env)


async def place_task(env: SandboxEnvironment, folder: Path) -> None:
    """Make the folder's contents appear, read-only, in /task."""
    if ours := _ours(env):
        await run_sync(ours.running.box.place_task, folder)
    else:
        archive = await run_sync(task_archive, folder)
        await stock.run(env, ["/bin/tar", "-x", "-C", "/task"], archive, user="root")


async def run_command(
    env: SandboxEnvironment, command: str, timeout: float, keep: int
) -> CommandResult:
    """Run bash, with standard output and error merged, keeping `keep` bytes of head and tail."""
    request = {"action": "bash", "script": command, "merge": True, "timeout": timeout, "keep": keep}
    fields, body = await _request(env, request)
    output = body.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
    return CommandResult(fields["exit_code"], output, fields["timed_out"], fields["seconds"])


async def stop_processes(env: SandboxEnvironment) -> None:
    """End everything that the agent left running."""
    await _request(env, {"action": "stop_all"})


async def describe(env: SandboxEnvironment) -> SandboxFacts:
    ours, facts = _ours(env), await _facts(env)
    return SandboxFacts(
        launcher=ours.running.launcher_name if ours else "stock",
        cpus=len(cpu_pool.claimed(env) or facts["cpus"]),
        packages=facts["packages"],
    )


def _ours(env: SandboxEnvironment) -> SignoffSandbox | None:
    try:
        return env.as_type(SignoffSandbox)
    except TypeError:
        return None


async def _request(env: SandboxEnvironment, fields: dict[str, Any]) -> Message:
    if ours := _ours(env):
        return await ours.running.connection.request(fields)
    return await stock.request(env, fields)


async def _facts(env: SandboxEnvironment) -> Any:
    return json.loads(await stock.run(_ours(env) or env, guest.command("facts")))
