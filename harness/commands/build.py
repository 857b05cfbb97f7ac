"""`signoff build`"""

import json
from typing import Annotated

import typer

from signoff.harness.commands.options import JsonOption, ScenarioArgument, SizeOption
from signoff.harness.lookup import find_scenario
from signoff.harness.seeds import parse_seeds


def build(
    scenario: ScenarioArgument,
    seeds: Annotated[str, typer.Option("--seed", "--seeds", help="3, 0-11 or 1,4,9.")],
    size: SizeOption = "full",
    as_json: JsonOption = False,
) -> None:
    """Build instances into the cache, one on each core. With --json, a line each."""
    from signoff.harness.suite import build_suite

    for built in build_suite(find_scenario(scenario), parse_seeds(seeds), size):
        path, record = built.instance.path, built.instance.record()
        if as_json:
            facts = {"cached": built.cached, "seconds": round(built.seconds, 3)}
            print(json.dumps({"path": str(path), "digest": path.name, **facts}))
        else:
            how = "cached" if built.cached else f"built in {built.seconds:.0f} s"
            print(f"seed {record.seed}, {how}: {path}")
            for gate in record.failed_attempts:
                print(f"  an earlier attempt failed: {gate}")
            for gate in record.gates:
                print(f"  passed: {gate}")
