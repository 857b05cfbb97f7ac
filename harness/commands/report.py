"""`signoff report`"""

import sys
from pathlib import Path
from typing import Annotated

import typer


def report(
    logs: Annotated[list[Path], typer.Argument(help="Inspect logs, or folders that hold them.")],
    out: Annotated[
        Path, typer.Option(help="A new or empty folder, or an earlier report to replace.")
    ] = Path("report"),
    leaderboard_only: Annotated[
        bool,
        typer.Option(
            "--leaderboard-only", help="Leave out the episodes, which reveal each instance's truth."
        ),
    ] = False,
) -> None:
    """Write a static site with a leaderboard and a page for each episode, and print its path."""
    from signoff.harness.report.site import write_report

    def warn(message: str) -> None:
        print(message, file=sys.stderr)

    print(write_report(logs, out, leaderboard_only=leaderboard_only, warn=warn))
