"""Gathering a cell's episodes into its one log, a sample at a time."""

import os
import shutil
from functools import partial
from pathlib import Path

import anyio
from inspect_ai._util.async_zip import AsyncZipReader
from inspect_ai._util.asyncfiles import get_async_filesystem, with_async_fs
from inspect_ai.log import (
    EvalError,
    EvalLog,
    EvalStats,
    read_eval_log_sample_async,
    recompute_metrics,
)
from inspect_ai.log._condense import condense_sample
from inspect_ai.log._recorders.eval import EvalRecorder
from inspect_ai.model import ModelUsage

from signoff.harness.sweep.cell import Cell, Slot
from signoff.harness.sweep.ledger import INCOMING, Attempt, Ledger, State, new_incoming
from signoff.harness.sweep.plan import Plan
from signoff.harness.task import sample_id

BULK: dict[str, object] = {
    "messages": [],
    "events": [],
    "store": {},
    "attachments": {},
    "timelines": None,
}


def gather(plan: Plan, ledger: Ledger) -> list[Path]:
    """Returns the cells' logs. A part goes only once its episodes are in the cell's log."""
    logs, wanted, incoming = [], set(plan.slots()), plan.logs / INCOMING
    for cell in plan.cells:
        headers, target = ledger.headers[cell.id], plan.logs / cell.log_name
        attempts = {
            slot: attempt
            for slot, attempt in sorted(ledger.attempts[cell.id].items())
            if slot in wanted or attempt.state
        }
        if not headers:
            continue
        header = _header(cell, list(headers.values()), wanted, attempts)
        parts = [path for path in headers if path.is_relative_to(incoming)]
        if parts or target not in headers or _extent(header) != _extent(headers[target]):
            draft = new_incoming(plan)
            anyio.run(with_async_fs(partial(_write, header, list(attempts.values()), draft)))
            put_in_place(draft, target)
        for part in parts:
            part.unlink()
        logs.append(target)
    if not any(incoming.rglob("*.eval")):
        shutil.rmtree(incoming, ignore_errors=True)
    return logs


def put_in_place(draft: Path, target: Path) -> None:
    """Whole or not at all, even if the power fails."""
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(target)


def _extent(log: EvalLog) -> object:
    return log.status, log.eval.dataset.sample_ids, log.eval.config.epochs


def _header(
    cell: Cell, sources: list[EvalLog], wanted: set[Slot], attempts: dict[Slot, Attempt]
) -> EvalLog:
    log, slots = sources[0].model_copy(deep=True), wanted | attempts.keys()
    spec, seeds = log.eval, sorted({seed for seed, _ in slots})
    salt = (spec.metadata or {})["signoff"]["salt_hash"]
    spec.task = spec.task_display_name = cell.folder.name
    spec.dataset.samples, spec.dataset.sample_ids = len(seeds), [sample_id(s, salt) for s in seeds]
    spec.config.epochs = max(epoch for _, epoch in slots)
    # A worker had its own copy of the scenario. `inspect score` needs the one on this machine.
    steps = [arguments for s in log.plan.steps for arguments in (s.params, s.params_passed)]
    for arguments in [*steps, *(scorer.options or {} for scorer in spec.scorers or [])]:
        if Path(str(arguments.get("scenario"))).name == cell.folder.name:
            arguments["scenario"] = cell.folder.address
    left = len(slots) - sum(attempt.state == State.FINISHED for attempt in attempts.values())
    if wanted <= attempts.keys() and all(a.state == State.FINISHED for a in attempts.values()):
        log.status, log.error = "success", None
    else:
        message = f"{left} of {len(slots)} episodes have no score. Run the sweep again."
        log.status, log.error = "error", EvalError(message=message, traceback="", traceback_ansi="")
    log.results, log.reductions, log.total_samples = None, None, None
    return log


async def _write(log: EvalLog, attempts: list[Attempt], path: Path) -> None:
    recorder, stats = EvalRecorder(str(path.parent)), EvalStats()
    await recorder.log_init(log.eval, str(path), clean=True)
    await recorder.log_start(log.eval, log.plan)
    log.samples, readers = [], {}
    for attempt in attempts:
        if attempt.log not in readers:
            readers[attempt.log] = AsyncZipReader(get_async_filesystem(), str(attempt.log))
        sample = await read_eval_log_sample_async(
            attempt.log, attempt.summary.id, attempt.summary.epoch, reader=readers[attempt.log]
        )
        await recorder.log_sample(log.eval, condense_sample(sample), write_through=True)
        log.samples.append(sample.model_copy(update=BULK))
        for total, used in (
            (stats.model_usage, sample.model_usage),
            (stats.role_usage, sample.role_usage),
        ):
            for name, usage in used.items():
                total[name] = total.get(name, ModelUsage()) + usage
    stats.started_at = min((s.started_at for s in log.samples if s.started_at), default="")
    stats.completed_at = max((s.completed_at for s in log.samples if s.completed_at), default="")
    if any(sample.scores for sample in log.samples):
        recompute_metrics(log)
    await recorder.log_finish(log.eval, log.status, stats, log.results, log.reductions, log.error)
