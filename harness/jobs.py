"""What a worker process does with a scenario's code."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

from signoff.agents import hunter
from signoff.agents.steps import as_steps, program_step
from signoff.fixtures.building import Progress, build_instance
from signoff.fixtures.cache import store_instance
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Instance, Key
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.scenario import Description, Scenario
from signoff.scorers.grade import Grade
from signoff.scorers.submission import Submission


def load(folder: ScenarioFolder) -> Scenario[Any]:
    """Import the folder as a package, so that its modules can import one another."""
    package = f"signoff.tasks.{folder.name}"
    if not folder.built_in:
        package = f"scenario_{folder.fingerprint()}"
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder.path)]
        sys.modules.setdefault(package, module_from_spec(spec))
        sys.dont_write_bytecode = True  # stale bytecode would hide an edit made within a second
    scenario = getattr(importlib.import_module(f"{package}.scenario"), "SCENARIO", None)
    if not isinstance(scenario, Scenario):
        raise SignoffError(f"{folder.path / 'scenario.py'} must set SCENARIO = Scenario(...).")
    return scenario


def describe(folder: ScenarioFolder) -> Description:
    scenario = load(folder)
    agents = {
        "reference": as_steps(scenario.reference),
        "noop": [],
        "hunter": [program_step(Path(hunter.__file__), *scenario.answer.model_fields)],
    }
    if taken := sorted(agents.keys() & scenario.baselines.keys()):
        raise SignoffError(f"{folder.name}: every scenario has the agent {taken[0]}. Rename yours.")
    return Description(
        title=scenario.title,
        version=scenario.version,
        artefacts=scenario.artefacts,
        packages=scenario.packages,
        agents=agents | {name: as_steps(script) for name, script in scenario.baselines.items()},
    )


def build(folder: ScenarioFolder, key: Key, fingerprint: str, progress: Progress) -> Instance:
    return store_instance(key, fingerprint, lambda path: build_into(folder, key, path, progress))


def build_into(folder: ScenarioFolder, key: Key, path: Path, progress: Progress) -> Instance:
    scenario = load(folder)
    return build_instance(key, path, scenario.build, scenario.gates, progress)


def grade(folder: ScenarioFolder, instance: Instance, submission: Submission) -> Grade:
    return load(folder).grade_submission(instance, submission)
