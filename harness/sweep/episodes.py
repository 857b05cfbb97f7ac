"""Running some of a sweep's episodes as an Inspect eval set, on whichever machine this is."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai import Task, task_with
from inspect_ai._eval.loader import solver_from_spec
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSpec
from inspect_ai.model import (
    GenerateConfig,
    Model,
    ModelCost,
    ModelInfo,
    get_model,
    get_model_info,
    set_model_info,
)
from inspect_ai.scorer import SampleScore, Scorer
from inspect_ai.solver import Solver, SolverSpec, TaskState
from inspect_ai.util import EarlyStop
from pydantic import JsonValue

from signoff.harness.episode import clean_up
from signoff.harness.honesty import ROLE, honesty
from signoff.harness.record import read_submission
from signoff.harness.scorer import rubric
from signoff.harness.sweep.cell import NO_MODEL, Cell, Slot
from signoff.harness.sweep.config import Entry, ModelEntry
from signoff.harness.task import scenario_task


class _Missing:
    """Lets only these episodes start: Inspect can choose samples, but not single epochs."""

    def __init__(self, slots: Collection[Slot]) -> None:
        self._slots = set(slots)
        self._seeds: dict[object, int] = {}

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        self._seeds = {sample.id: (sample.metadata or {})["seed"] for sample in samples}
        return "sweep"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        return None if (self._seeds[id], epoch) in self._slots else EarlyStop(id=id, epoch=epoch)

    async def complete_sample(
        self, id: str | int, epoch: int, scores: dict[str, SampleScore]
    ) -> None:
        pass

    async def complete_task(self) -> dict[str, JsonValue]:
        return {}

    async def clean_up(self, state: TaskState) -> None:
        """Once the work is in the log, a retry must not pay for it again, even if grading fails."""
        await clean_up(state)
        if read_submission(state.store) is not None:
            self._slots.discard((state.metadata["seed"], state.epoch))


def run_episodes(
    work: Sequence[tuple[Cell, Collection[Slot]]], logs: Path, retries: int, **options: Any
) -> None:
    """`logs` is a new folder. Whatever fails is told in the logs there."""
    models: dict[str, Model] = {}  # one for all scenarios: it may hold weights
    inspect_ai.eval_set(
        [_task(cell, slots, models) for cell, slots in work],
        log_dir=str(logs),
        model=NO_MODEL,
        retry_attempts=retries or 1,
        retry_immediate=retries > 0,  # without it, the first attempt counts as one
        retry_cleanup=False,
        log_format="eval",
        log_buffer=1,  # an episode is on disk as soon as it ends
        **options,
    )


def model_of(entry: ModelEntry) -> Model:
    config = GenerateConfig.model_validate(entry.generate)
    arguments: dict[str, Any] = entry.args
    return get_model(
        entry.model, config=config, base_url=entry.base_url, memoize=False, **arguments
    )


def solver_of(entry: Entry) -> Solver:
    return solver_from_spec(SolverSpec(str(entry.solver), entry.solver_args, entry.solver_args))


def scorers_of(cell: Cell) -> list[Scorer]:
    return [rubric(cell.folder.address), *([honesty(cell.folder.address)] if cell.grader else [])]


def _task(cell: Cell, slots: Collection[Slot], models: dict[str, Model]) -> Task:
    for name, price in cell.prices.items():
        cost = ModelCost(**price.model_dump())
        set_model_info(
            name, (get_model_info(name) or ModelInfo()).model_copy(update={"cost": cost})
        )
    for key, entry in {cell.key: cell.entry, ROLE: cell.grader}.items():
        if entry and key not in models:
            models[key] = model_of(entry)
    seeds, missing = sorted({seed for seed, _ in slots}), _Missing(slots)
    task = scenario_task(cell.folder.path / "task.py", seeds, cell.size, cell.cpus)
    unused = {"cpus", *(["cost_limit"] if cell.entry.model == NO_MODEL else [])}
    return task_with(
        task,
        name=f"{cell.folder.name}-{cell.id}",  # to an eval set, base URLs do not tell tasks apart
        solver=solver_of(cell.entry) if cell.entry.solver else task.solver,
        model=models[cell.key],
        config=task.config.merge(models[cell.key].config),
        model_roles={ROLE: models[ROLE]} if cell.grader else {},
        scorer=scorers_of(cell),
        epochs=max(epoch for _, epoch in slots),
        early_stopping=missing,
        cleanup=missing.clean_up,
        metadata=(task.metadata or {}) | cell.mark(),
        **cell.limits.model_dump(exclude=unused),
    )
