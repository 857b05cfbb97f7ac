"""What a Ray worker does. It shares no files with the driver, and keeps no instance or log."""

import io
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import anyio
from filelock import FileLock, Timeout

from signoff.fixtures.cache import store_instance
from signoff.fixtures.instance import Instance, Key
from signoff.harness import jobs
from signoff.harness.machine import usable_cpus
from signoff.harness.sweep.cell import Cell
from signoff.harness.sweep.episodes import run_episodes
from signoff.harness.sweep.parcel import Code, SentScenario, pack_instance, unpack
from signoff.harness.worker import Worker
from signoff.sandboxes import cpus as cpu_pool


@dataclass(frozen=True, repr=False)
class Order:
    """What all the episodes of a cell share."""

    cell: Cell
    scenario: SentScenario
    solver: Code | None
    retries: int
    credentials: dict[str, str]


def build(scenario: SentScenario, key: Key) -> bytes:
    folder = scenario.install()
    with tempfile.TemporaryDirectory(prefix="signoff-") as scratch, closing(Worker()) as worker:
        path = Path(scratch, "instance")
        return pack_instance(worker.call(jobs.build_into, folder, key, path, tell=lambda *_: None))


def episode(order: Order, key: Key, epoch: int, instance: bytes) -> list[bytes]:
    """Returns the log of each attempt."""
    cell = replace(order.cell, folder=order.scenario.install())
    if order.solver:
        solver = f"{order.solver.install()}@{str(cell.entry.solver).rpartition('@')[2]}"
        cell = replace(cell, entry=cell.entry.model_copy(update={"solver": solver}))
    with tempfile.TemporaryDirectory(prefix="signoff-") as scratch:
        # In a cache of its own, the episode can find no instance but the one that was sent.
        settings = {"SIGNOFF_CACHE": str(Path(scratch, "cache")), "SIGNOFF_SALT": key.salt}
        with _environment(order.credentials | settings), own_cpus(cell.cpus):
            store_sent(key, cell.folder.build_fingerprint(), instance)
            logs, work = Path(scratch, "logs"), [(cell, [(key.seed, epoch)])]
            with redirect_stdout(io.StringIO()):
                run_episodes(work, logs, order.retries, display="none", ctl_server=False)
        made = sorted(logs.glob("*.eval"), key=lambda log: log.stat().st_mtime)
        return [log.read_bytes() for log in made]


def store_sent(key: Key, fingerprint: str, packed: bytes) -> Instance:
    return store_instance(key, fingerprint, lambda path: Instance(unpack(packed, path)))


@contextmanager
def own_cpus(count: int) -> Iterator[list[int]]:
    """Ray counts CPUs but does not say which, so this machine's workers agree on it by locks."""
    folder = Path(tempfile.gettempdir(), f"signoff-cpus-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    others, ours = usable_cpus(), list[int]()
    count = min(count, len(others))
    with ExitStack() as held:
        with FileLock(folder / "queue"):  # or two workers could each hold half of what they need
            while len(ours) < count:
                for cpu in list(others):
                    with suppress(Timeout):
                        if len(ours) < count:
                            held.enter_context(FileLock(folder / str(cpu), timeout=0))
                            ours.append(cpu)
                            others.remove(cpu)
                time.sleep(cpu_pool.POLL_SECONDS * (len(ours) < count))
        if others:  # this process's sandboxes take the CPUs that are left
            anyio.run(cpu_pool.claim, own_cpus, others, len(others))
            held.callback(cpu_pool.release, own_cpus)
        yield ours


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
