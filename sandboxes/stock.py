"""Talks to a sandbox of another provider, such as Inspect's own, that runs our image."""

import base64
import io
from typing import Any

import anyio
from inspect_ai.util import SandboxEnvironment, SandboxUnavailableError

from signoff.sandboxes import cpus, guest
from signoff.sandboxes.connection import PATIENCE
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.guest.protocol import Message, read_message


async def request(env: SandboxEnvironment, fields: dict[str, Any]) -> Message:
    """Serve one request of the command server's with a process of its own."""
    head = Message({**fields, "id": 0, "cpus": cpus.claimed(env)}).head()
    timeout = fields.get("timeout", 0) + PATIENCE
    output = await run(env, guest.command("once"), head, timeout=timeout)
    return read_message(io.BytesIO(base64.b64decode(output)).read)


async def run(
    env: SandboxEnvironment,
    argv: list[str],
    input: bytes | None = None,
    user: str | None = None,
    timeout: float = PATIENCE,
) -> str:
    """Run a command of the harness's, which fails only if the sandbox is broken."""
    try:
        # The provider's own timeout is a process inside, which `stop_all` would kill.
        with anyio.fail_after(timeout):
            result = await env.exec(argv, input, user=user, concurrency=False)
    except (SandboxUnavailableError, TimeoutError) as error:
        raise SandboxError(f"The sandbox died. {error}") from error
    if not result.success:
        raise SandboxError(
            f"The sandbox died, or does not run the image of sandboxes/compose.yaml: "
            f"`{' '.join(argv)}` gave exit code {result.returncode}. {result.stderr.strip()}"
        )
    return result.stdout
