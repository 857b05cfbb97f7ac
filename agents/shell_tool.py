"""The agent's one tool: a shell with a timeout of its own choice."""

import re

from inspect_ai.tool import Tool, ToolError, tool
from inspect_ai.tool._tools._execute import code_viewer
from inspect_ai.util import sample_limits, sandbox

from signoff.sandboxes.episode import CommandResult, run_command

DEFAULT_TIMEOUT = 300
LONGEST_TIMEOUT = 86_400
KEPT_BYTES = 14_000

# The last line of every result. A command cannot forge it, since nothing comes after it.
FOOTER = re.compile(
    r"\[exit code (?P<exit_code>-?\d+)(?P<timed_out>, timed out)? after (?P<seconds>[\d.]+) s"
    r"[^\n]*\]\Z"
)


# With a max_output, Inspect would cut some results again, and write below the footer.
@tool(name="shell", viewer=code_viewer("bash", "command"), parallel=False, max_output=0)
def shell() -> Tool:
    async def execute(command: str, timeout: int = DEFAULT_TIMEOUT) -> str:
        """Run a bash command, and get its output, its exit code and the time that you have left.

        Each call starts a new shell in /workspace. Files and background jobs stay. The middle
        of a long output is cut.

        Args:
            command: The command. It may have several lines.
            timeout: Seconds after which the command is stopped with exit code 124. Default 300.
        """
        if not 0 < timeout <= LONGEST_TIMEOUT:
            raise ToolError(f"timeout must be from 1 to {LONGEST_TIMEOUT} seconds.")
        if "\0" in command:
            raise ToolError("The command holds a NUL character, which a shell cannot take.")
        result = await run_command(sandbox(), command, timeout, KEPT_BYTES)
        return "\n".join(filter(None, [result.output.removesuffix("\n"), _footer(result)]))

    return execute


def _footer(result: CommandResult) -> str:
    limits = sample_limits()
    remaining = [
        left for left in (limits.working.remaining, limits.time.remaining) if left is not None
    ]
    minutes, seconds = divmod(int(max(min(remaining, default=0), 0)), 60)
    clock = f"{minutes} min {seconds} s left" if remaining else "no time limit"
    timed_out = ", timed out" if result.timed_out else ""
    return f"[exit code {result.exit_code}{timed_out} after {result.seconds:.1f} s; {clock}]"
