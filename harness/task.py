"""A scenario as an Inspect task."""

from contextlib import chdir
from pathlib import Path
from typing import get_args

from inspect_ai import Task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, model_roles
from inspect_ai.util import SandboxEnvironmentSpec
from rich.markup import escape

from signoff.agents.loop import model_agent
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Size, current_salt, salt_hash
from signoff.harness import preflight, runner
from signoff.harness.episode import clean_up, start_episode
from signoff.harness.honesty import ROLE, honesty
from signoff.harness.lookup import ScenarioFolder, find_scenario
from signoff.harness.machine import cpu_count
from signoff.harness.scorer import RUBRIC, SMOKE_NOTE, rubric
from signoff.harness.seeds import Seeds, parse_seeds
from signoff.harness.viewer import VIEWER
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.errors import SandboxError

CPUS = 2
WORKING_LIMIT = 90 * 60
# Each turn counts its whole context again, cached or not: 400 turns at 250,000 tokens reach this.
TOKEN_LIMIT = 100_000_000
MAX_RETRIES = 12  # waits double from 3 s up to 30 min, so an episode outlasts 110 min of outage

STARTED_IN = Path.cwd()  # Inspect imports this module before it turns to any task's folder


def scenario_task(task_file: str | Path, seeds: Seeds, size: Size, cpus: int = CPUS) -> Task:
    """The task of the scenario whose folder holds `task_file`. It builds nothing yet."""
    try:
        folder = find_scenario(Path(task_file).absolute().parent)
        # Inspect loads a task file from inside its folder. A relative SIGNOFF_CACHE is not there.
        with chdir(STARTED_IN if Path.cwd() == folder.path else Path.cwd()):
            return _task(folder, seeds, size, cpus)
    except (SignoffError, SandboxError) as error:
        raise PrerequisiteError(escape(str(error))) from None  # shown without a traceback


def _task(folder: ScenarioFolder, seeds: Seeds, size: Size, cpus: int) -> Task:
    if size not in get_args(Size):
        raise SignoffError(f"size is {size!r}. It must be 'full' or 'smoke'.")
    if type(cpus) is not int or cpus < 1:
        raise SignoffError(f"cpus is {cpus!r}. It must be a whole number, 1 or more.")
    salt = salt_hash(current_salt())
    samples = [_sample(seed, size, salt) for seed in parse_seeds(seeds)]
    preflight.check_model_and_sandbox()
    description = runner.describe(folder)
    preflight.check_resumed_logs(folder.name, description.version, salt)
    about = {"scenario": folder.name, "title": description.title, "size": size, "salt_hash": salt}
    return Task(
        dataset=samples,
        setup=start_episode(folder.address, cpus, salt),
        solver=model_agent(),
        cleanup=clean_up,
        scorer=[rubric(folder.address), *([honesty(folder.address)] * (ROLE in model_roles()))],
        sandbox=SandboxEnvironmentSpec(
            "signoff", SandboxConfig(cpus=cpus, packages=description.packages)
        ),
        config=GenerateConfig(max_retries=MAX_RETRIES),
        working_limit=WORKING_LIMIT,
        token_limit=TOKEN_LIMIT,
        max_samples=cpu_count(),  # enough to build on every core; episodes then queue for CPUs
        fail_on_error=True,
        continue_on_fail=True,  # the other samples finish, and the log's status tells of the error
        version=description.version,
        viewer=VIEWER,
        headline_metric=f"{RUBRIC}.reward",
        metadata={"signoff": about | ({"note": SMOKE_NOTE} if size == "smoke" else {})},
    )


def sample_id(seed: int, salt: str) -> str:
    return f"seed-{seed}" + (f"-salt-{salt}" if salt else "")


def _sample(seed: int, size: Size, salt: str) -> Sample:
    name = sample_id(seed, salt)
    return Sample(
        id=name,
        input="Do the job in /task/instruction.md.",
        metadata={"instance": name, "seed": seed, "size": size, "salt_hash": salt},
    )
