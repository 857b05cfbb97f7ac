"""`signoff grade`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from signoff.harness.commands.options import JsonOption, ScenarioArgument, SeedOption, SizeOption
from signoff.harness.lookup import find_scenario


def grade(
    scenario: ScenarioArgument,
    seed: SeedOption,
    folder: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="The folder with answer.json.")
    ],
    size: SizeOption = "full",
    as_json: JsonOption = False,
) -> None:
    """Grade a submission folder. Exits 0 whenever it could grade, however bad the submission."""
    import anyio

    from signoff.harness import runner
    from signoff.harness.suite import build_suite
    from signoff.scorers.submission import ANSWER, Submission

    found = find_scenario(scenario)
    submission = Submission.from_folder(folder.resolve(), runner.describe(found).artefacts)
    [built] = build_suite(found, [seed], size)
    result = anyio.run(runner.grade, found, built.instance, submission)
    problems = list(result.problems)
    if ANSWER not in submission.files and f"submission/{ANSWER}" in submission.files:
        problems.append(f"{folder} looks like a workspace: grade {folder / 'submission'}")
    if as_json:
        print(json.dumps(result.values() | {"measured": result.measured, "problems": problems}))
    else:
        print(result.model_copy(update={"problems": problems}).explain())
