"""Describing, building and grading a scenario from the harness, each in a worker process."""

import atexit
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TypeVar
from uuid import uuid4

from anyio import from_thread, to_thread

from signoff.fixtures.building import Progress
from signoff.fixtures.cache import cache_folder, find_instance, require_writable_cache
from signoff.fixtures.instance import Instance, Key
from signoff.harness import jobs
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.scenario import Description
from signoff.harness.worker import Worker
from signoff.scorers.grade import Grade
from signoff.scorers.submission import Submission

T = TypeVar("T")

_idle: defaultdict[str, list[Worker]] = defaultdict(list)  # by the code that they have imported


@dataclass(frozen=True)
class Built:
    instance: Instance
    cached: bool
    seconds: float


def describe(folder: ScenarioFolder) -> Description:
    """Kept in the cache, which saves every command the seconds that torch takes to import."""
    require_writable_cache()
    kept = cache_folder() / "descriptions" / f"{folder.name}-{folder.fingerprint()}.json"
    if not kept.exists():
        with _borrowed_worker(folder) as worker:
            description = worker.call(jobs.describe, folder)
        kept.parent.mkdir(parents=True, exist_ok=True)
        draft = kept.with_name(uuid4().hex)
        draft.write_text(description.model_dump_json(), encoding="utf-8")
        draft.replace(kept)
    return Description.model_validate_json(kept.read_bytes())


async def build(folder: ScenarioFolder, key: Key, progress: Progress) -> Built:
    """The instance from the cache, built first if it is not there."""
    started, fingerprint = time.monotonic(), folder.build_fingerprint()
    if instance := await to_thread.run_sync(find_instance, key, fingerprint):
        return Built(instance, True, time.monotonic() - started)
    require_writable_cache()
    # A new process, so that nothing that an earlier job left behind can change the bytes.
    with closing(Worker()) as worker:

        def tell(label: str, share: float) -> None:
            from_thread.run_sync(progress, label, share)

        instance = await wait_for(
            lambda: worker.call(jobs.build, folder, key, fingerprint, tell=tell)
        )
    return Built(instance, False, time.monotonic() - started)


async def grade(folder: ScenarioFolder, instance: Instance, submission: Submission) -> Grade:
    with _borrowed_worker(folder) as worker:
        return await wait_for(lambda: worker.call(jobs.grade, folder, instance, submission))


async def wait_for(call: Callable[[], T]) -> T:
    """On cancellation the thread is left behind. It ends when its worker is closed."""
    return await to_thread.run_sync(call, abandon_on_cancel=True)


@contextmanager
def _borrowed_worker(folder: ScenarioFolder) -> Iterator[Worker]:
    idle = _idle[folder.fingerprint()]
    while idle and not idle[-1].alive:
        idle.pop().close()
    worker = idle.pop() if idle else Worker()
    try:
        yield worker
    except BaseException:
        worker.close()
        raise
    idle.append(worker)


@atexit.register
def _close_idle_workers() -> None:
    for idle in _idle.values():
        while idle:
            idle.pop().close()
