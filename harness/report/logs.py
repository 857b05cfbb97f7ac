"""Reading logs one sample at a time, so that each episode counts once."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import product
from pathlib import Path

import anyio
from inspect_ai._util.async_zip import AsyncZipReader
from inspect_ai._util.asyncfiles import get_async_filesystem, with_async_fs
from inspect_ai.log import (
    EvalLog,
    list_eval_logs,
    read_eval_log,
    read_eval_log_async,
    read_eval_log_sample_async,
    read_eval_log_sample_summaries_async,
)

from signoff.fixtures.errors import SignoffError
from signoff.harness.report.episodes import NOT_RUN, Row, Transcript, transcript_of
from signoff.harness.report.runs import entrant_of, fingerprint, suite_of

Key = tuple[str, str, int]  # the task's id, which a retry keeps; the sample's id; the epoch


@dataclass(frozen=True, order=True)
class Skipped:
    log: str
    reason: str
    detail: str = ""
    """Words from the log itself, which may give an instance away."""


@dataclass
class Reading:
    rows: dict[Key, Row] = field(default_factory=dict)
    uuids: set[str] = field(default_factory=set)
    skipped: list[Skipped] = field(default_factory=list)


def find_logs(places: Sequence[Path]) -> dict[Path, str]:
    """Each log, with a name that says nothing of the folders above the one given."""
    found: dict[Path, str] = {}
    for place in map(Path.resolve, places):
        if place.is_dir():
            for info in list_eval_logs(str(place)):
                path = Path(info.name.removeprefix("file://"))
                found.setdefault(path, path.relative_to(place).as_posix())
        elif place.exists():
            found.setdefault(place, place.name)
        else:
            raise SignoffError(f"{place} does not exist. Give Inspect logs, or a folder of them.")
    return found


def read_logs(logs: dict[Path, str], visit: Callable[[Transcript], None]) -> Reading:
    """The newest log goes first, and what it holds is passed over in the older ones."""
    reading, order = Reading(), []
    for path, name in logs.items():
        try:
            header = read_eval_log(path, header_only=True)
            if reason := _unusable(header):
                reading.skipped.append(Skipped(name, reason))
            else:
                order.append((_recency(header), path.stat().st_mtime, path))
        except Exception as error:  # a damaged file can raise anything, from zip to pydantic
            reading.skipped.append(_unreadable(path, name, error))
    for *_, path in sorted(order, reverse=True):
        anyio.run(with_async_fs(partial(_read_log, path, logs[path], reading, visit)))
    return reading


def _unusable(header: EvalLog) -> str | None:
    if "signoff" not in (header.eval.metadata or {}):
        return f"It is a log of {header.eval.task}, which is not a signoff task."
    if header.status == "started":
        return "The run has not finished. If it was killed, `inspect eval-retry` resumes it."
    if header.status == "cancelled":
        return "The run was cancelled before it finished. `inspect eval-retry` resumes it."
    return None


def _recency(header: EvalLog) -> tuple[datetime, bool, int]:
    """`inspect score` keeps a log's date, so of two copies the one with more scores wins."""
    scores = len(header.results.scores) if header.results else 0
    return datetime.fromisoformat(header.eval.created), header.status == "success", scores


async def _read_log(
    path: Path, name: str, reading: Reading, visit: Callable[[Transcript], None]
) -> None:
    """A log counts whole or not at all.

    Inspect's blocking calls take twice as long: asyncio makes a repr of whatever they return.
    """
    found = Reading()
    transcripts = _transcripts(path, name, reading, found)
    while True:
        try:
            transcript = await anext(transcripts, None)
        except Exception as error:  # but not the errors of `visit`, such as a full disk
            reading.skipped.append(_unreadable(path, name, error))
            return
        if transcript is None:
            break
        visit(transcript)
    reading.rows |= found.rows
    reading.uuids |= found.uuids
    reading.skipped += found.skipped


async def _transcripts(
    path: Path, name: str, known: Reading, found: Reading
) -> AsyncIterator[Transcript]:
    header = await read_eval_log_async(path, header_only=True)
    suite, entrant, task = suite_of(header), entrant_of(header), header.eval.task_id
    held = {(s.id, s.epoch): s.uuid for s in await read_eval_log_sample_summaries_async(path)}
    if not held:
        detail = header.error.message if header.error else ""
        found.skipped.append(Skipped(name, "It holds no episodes.", detail))
        return
    if header.status == "error":  # the run may have stopped at its first error
        epochs = range(1, (header.eval.config.epochs or 1) + 1)
        for id, epoch in product(map(str, header.eval.dataset.sample_ids or []), epochs):
            if (task, id, epoch) not in known.rows:
                found.rows[task, id, epoch] = Row(suite, entrant, name, id, epoch, NOT_RUN)
    new = []
    for (sample_id, epoch), uuid in held.items():
        key = (task, str(sample_id), epoch)
        found.rows.pop(key, None)
        if uuid not in known.uuids and (key not in known.rows or not known.rows[key].page):
            new.append((sample_id, epoch))
    found.uuids = {uuid for uuid in held.values() if uuid}
    # Without a shared reader, each sample would parse the log's whole table of contents again.
    reader = AsyncZipReader(get_async_filesystem(), str(path))
    for sample_id, epoch in new:
        sample = await read_eval_log_sample_async(path, sample_id, epoch, reader=reader)
        key = (task, str(sample_id), epoch)
        transcript = transcript_of(sample, suite, entrant, name, f"{fingerprint(key, 16)}.html")
        found.rows[key] = transcript.row
        yield transcript


def _unreadable(path: Path, name: str, error: BaseException) -> Skipped:
    if isinstance(error, SignoffError):
        return Skipped(name, str(error))
    detail = f"{type(error).__name__}: {error}".replace(str(path), name)
    return Skipped(name, "It is damaged, or is not an Inspect log.", detail[:300])
