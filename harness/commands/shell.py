"""`signoff shell`"""

from pathlib import Path
from typing import Annotated

import typer

from signoff.fixtures.errors import SignoffError
from signoff.harness.commands.options import ScenarioArgument, SeedOption, SizeOption
from signoff.harness.lookup import find_scenario


def shell(
    scenario: ScenarioArgument,
    seed: SeedOption,
    command: Annotated[list[str] | None, typer.Argument(help="After --. Default: bash.")] = None,
    workspace: Annotated[
        Path | None, typer.Option(file_okay=False, help="A folder to keep /workspace in.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(help="Run a scripted agent's commands, such as reference's.")
    ] = None,
    size: SizeOption = "full",
) -> None:
    """Be the agent: run a shell or a command in an instance's sandbox."""
    from signoff.harness.runner import describe
    from signoff.harness.suite import build_suite
    from signoff.sandboxes.config import SandboxConfig
    from signoff.sandboxes.launchers import choose_launcher
    from signoff.sandboxes.shell import open_shell

    folder = find_scenario(scenario)
    choose_launcher()  # with no sandbox, fail before the build
    description = describe(folder)
    if agent is not None:
        if command or agent not in description.agents:
            raise SignoffError(
                f"--agent takes no command, and one of {', '.join(description.agents)}."
            )
        steps = "\n".join(f"(\n{step.command}\n) || exit" for step in description.agents[agent])
        command = ["bash", "-c", steps]
    config = SandboxConfig(packages=description.packages)
    [built] = build_suite(folder, [seed], size)
    raise typer.Exit(open_shell(built.instance.public, workspace, command or [], config))
