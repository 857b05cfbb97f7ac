"""`signoff sweep`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

MOST_PROBLEMS = 20


def sweep(
    config: Annotated[Path, typer.Argument(help="A YAML file. See docs/sweeps.md.")],
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster, or on auto.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would run, and the most it could take.")
    ] = False,
) -> None:
    """Run models by scenarios by seeds, and write the report. Run it again to resume."""
    from signoff.harness.sweep.config import read_config

    settings = read_config(config)

    from signoff.harness.sweep import run

    if dry_run:
        print(run.dry_run(config, settings))
        return
    try:
        outcome = run.run_sweep(config, settings, ray)
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(130) from None
    for problem in outcome.problems[:MOST_PROBLEMS]:
        print(problem, file=sys.stderr)
    if more := len(outcome.problems[MOST_PROBLEMS:]):
        print(f"And {more:,} more.", file=sys.stderr)
    print(f"{outcome.scored:,} of {outcome.episodes:,} episodes have a score.", file=sys.stderr)
    if outcome.report:
        print(outcome.report)
    if outcome.scored < outcome.episodes:
        raise typer.Exit(1)
