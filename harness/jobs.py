"""What a worker process does with a scenario's code."""

from pathlib import Path

from signoff.agents import hunter
from signoff.agents.steps import as_steps, program_step
from signoff.fixtures.building import Progress, build_instance
from signoff.fixtures.cache import store_instance
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.handout import handed_modules
from signoff.fixtures.instance import Instance, Key
from signoff.harness.loading import loaded
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.scenario import Description
from signoff.scorers.grade import Grade
from signoff.scorers.submission import Submission


def describe(folder: ScenarioFolder) -> Description:
    with loaded(folder) as scenario:
        handed = handed_modules(folder.path / "workspace")
        agents = {
            "reference": as_steps(scenario.reference, handed),
            "noop": [],
            "hunter": [
                program_step(Path(hunter.__file__), *scenario.answer.model_fields, sent=set())
            ],
        }
        baselines = {name: as_steps(script, handed) for name, script in scenario.baselines.items()}
    if taken := sorted(agents.keys() & baselines.keys()):
        raise SignoffError(f"{folder.name}: every scenario has the agent {taken[0]}. Rename yours.")
    return Description(
        title=scenario.title,
        version=scenario.version,
        artefacts=scenario.artefacts,
        packages=scenario.packages,
        agents=agents | baselines,
    )


def build(folder: ScenarioFolder, key: Key, fingerprint: str, progress: Progress) -> Instance:
    return store_instance(key, fingerprint, lambda path: build_into(folder, key, path, progress))


def build_into(folder: ScenarioFolder, key: Key, path: Path, progress: Progress) -> Instance:
    with loaded(folder) as scenario:
        return build_instance(key, path, scenario.build, scenario.gates, progress)


def grade(folder: ScenarioFolder, instance: Instance, submission: Submission) -> Grade:
    with loaded(folder) as scenario:
        return scenario.grade_submission(instance, submission)
