"""Building a suite, and running every scripted agent on it through the real sandbox and grader."""

import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import inspect_ai
from inspect_ai.log import EvalLog, read_eval_log_sample, read_eval_log_sample_summaries

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Key, Size, files_under
from signoff.harness import jobs, runner, solvers
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.scorer import RUBRIC
from signoff.harness.suite import build_suite
from signoff.harness.task import scenario_task
from signoff.harness.verdict import Scores, Validation
from signoff.harness.worker import Worker
from signoff.sandboxes.launchers import choose_launcher


def run_validation(
    folder: ScenarioFolder, seeds: list[int], size: Size, log_dir: Path | None
) -> Validation:
    choose_launcher()  # with no sandbox, fail before the builds
    agents = runner.describe(folder).agents
    errors = repeatability_faults(folder, seeds[0])
    builds = [built.instance.record() for built in build_suite(folder, seeds, size)]
    scores = {}
    with TemporaryDirectory() as scratch:
        for agent in agents:
            print(f"Running {agent} on {len(seeds)} instances", file=sys.stderr)
            log = _run_agent(folder, seeds, size, agent, log_dir or Path(scratch))
            scores[agent], failures = _read_scores(log, seeds)
            if failures:
                failed, cause = ", ".join(map(str, failures)), next(iter(failures.values()))
                errors.append(f"{agent} failed on seeds {failed}. The first error:\n{cause}")
    return Validation(folder.name, size, builds, scores, errors)


def repeatability_faults(folder: ScenarioFolder, seed: int) -> list[str]:
    """Build one smoke instance in two processes, and compare the bytes."""
    key, builds = Key(folder.name, seed, "smoke"), []
    for _ in range(2):
        with TemporaryDirectory() as scratch, closing(Worker()) as worker:
            built = worker.call(
                jobs.build_into, folder, key, Path(scratch, "a"), tell=lambda *_: None
            )
            files = files_under(built.public) + files_under(built.private)
            builds.append({str(path.relative_to(built.path)): path.read_bytes() for path in files})
    first, second = builds
    differing = sorted(name for name in first | second if first.get(name) != second.get(name))
    if not differing:
        return []
    return [
        f"the build is not repeatable: two builds of {key} differ in {', '.join(differing[:5])}. "
        "Take all randomness from build.rng, and write no times or paths"
    ]


def _run_agent(
    folder: ScenarioFolder, seeds: list[int], size: Size, agent: str, log_dir: Path
) -> EvalLog:
    # Scripts do not race the clock, so one CPU each keeps every core busy.
    task = scenario_task(folder.path / "task.py", seeds, size, cpus=1)
    named = {"reference": solvers.reference, "noop": solvers.noop}
    with redirect_stdout(sys.stderr):
        [log] = inspect_ai.eval(
            inspect_ai.task_with(task, name=folder.name),
            solver=named[agent]() if agent in named else solvers.baseline(agent),
            model="none",
            log_dir=str(log_dir),
            display="none",
        )
    if log.status == "cancelled":
        raise KeyboardInterrupt
    return log


def _read_scores(log: EvalLog, seeds: list[int]) -> tuple[Scores, dict[int, str]]:
    samples = {s.metadata["seed"]: s for s in read_eval_log_sample_summaries(log.location)}
    scores, failures = {}, {}
    for seed in seeds:
        sample = samples.get(seed)
        score = sample and sample.scores and sample.scores.get(RUBRIC)
        if score and isinstance(score.value, dict):
            scores[seed] = cast(dict[str, float], score.value)
        else:
            error = read_eval_log_sample(log.location, sample.id).error if sample else log.error
            failures[seed] = _told(error.traceback) if error else "There is no score."
    return scores, failures


def _told(traceback: str) -> str:
    """Our own errors say all that is needed, without the harness's frames."""
    return traceback.rpartition(f"{SignoffError.__name__}: ")[2].strip()
