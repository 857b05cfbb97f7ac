"""`signoff validate`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from signoff.harness.commands.options import JsonOption, ScenarioArgument, SizeOption
from signoff.harness.lookup import find_scenario
from signoff.harness.seeds import STANDARD_SUITE, parse_seeds


def validate(
    scenario: ScenarioArgument,
    seeds: Annotated[str, typer.Option(help="3, 0-11 or 1,4,9.")] = STANDARD_SUITE,
    size: SizeOption = "full",
    log_dir: Annotated[
        Path | None, typer.Option(file_okay=False, help="Where to keep the agents' logs.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Is it fair? Run every scripted agent on a suite, and exit 0 if their scores say so."""
    folder, chosen = find_scenario(scenario), parse_seeds(seeds)

    from signoff.harness.validation import run_validation

    validation = run_validation(folder, chosen, size, log_dir)
    print(json.dumps(validation.as_record()) if as_json else validation.as_text())
    if validation.faults():
        raise typer.Exit(1)
