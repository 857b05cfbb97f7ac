"""Handing a sweep's builds and episodes to Ray, and keeping what comes back."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from typing import Any

import ray

from signoff.fixtures.cache import find_instance
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Instance, Key
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.sweep import node
from signoff.harness.sweep.cell import Cell, instances_of
from signoff.harness.sweep.gather import put_in_place
from signoff.harness.sweep.ledger import Ledger, new_incoming
from signoff.harness.sweep.parcel import SentScenario, pack_instance, sent_solver
from signoff.harness.sweep.plan import Plan
from signoff.harness.sweep.providers import credentials

LOST_NODE_RETRIES = 5
AHEAD = 100  # tasks in Ray's queue beyond one for each CPU. Each holds an instance in memory.

_build = ray.remote(num_cpus=1, max_retries=LOST_NODE_RETRIES)(node.build)
_episode = ray.remote(max_retries=LOST_NODE_RETRIES)(node.episode)


def run_on_cluster(
    plan: Plan, ledger: Ledger, address: str, tell: Callable[[str], None]
) -> list[str]:
    """Returns the problems that no log tells of."""
    with redirect_stdout(sys.stderr), _connected(address):  # Ray prints its own news
        cpus = plan.cells[0].cpus
        if not any(n["Alive"] and n["Resources"].get("CPU", 0) >= cpus for n in ray.nodes()):
            tell(f"No node has the {cpus} CPUs that an episode needs. Waiting for one to join.")
        return _Driver(plan, ledger, tell).run()


@contextmanager
def _connected(address: str) -> Iterator[None]:
    if address.strip() in ("", "local"):  # Ray would start a cluster of its own, unguarded
        raise SignoffError("--ray needs the address of a running cluster: HOST:PORT, or auto.")
    try:
        ray.init(address=address, logging_level="warning")
    except Exception as error:  # Ray raises many kinds, from ValueError to its own
        raise SignoffError(f"Cannot join the Ray cluster at {address}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


class _Driver:
    def __init__(self, plan: Plan, ledger: Ledger, tell: Callable[[str], None]) -> None:
        self._plan, self._ledger, self._tell = plan, ledger, tell
        work = ledger.missing()
        self._instances = instances_of(work)
        self._fingerprints = {folder: folder.build_fingerprint() for folder in self._instances}
        self._scenarios = {folder: SentScenario.of(folder) for folder in self._instances}
        self._waiting: dict[tuple[ScenarioFolder, int], list[tuple[Cell, Any, int]]] = {}
        for cell, slots in work:
            solver = sent_solver(cell.solver_file) if cell.solver_file else None
            scenario, retries = self._scenarios[cell.folder], plan.config.retries
            # Keys travel as an argument: Ray logs and displays a runtime_env.
            order = ray.put(node.Order(cell, scenario, solver, retries, credentials(plan)))
            for seed, epoch in slots:
                self._waiting.setdefault((cell.folder, seed), []).append((cell, order, epoch))
        self._total, self._back = sum(len(slots) for _, slots in work), 0
        self._pending: dict[Any, tuple[str, Callable[[Any], None]]] = {}
        self._problems: list[str] = []

    def run(self) -> list[str]:
        todo = [(folder, seed) for folder, seeds in self._instances.items() for seed in seeds][::-1]
        while todo or self._pending:
            room = todo and len(self._pending) < ray.cluster_resources().get("CPU", 0) + AHEAD
            if room:
                self._start(*todo.pop())
            # Even while there is more to hand out, what has come back is kept at once.
            for ref in ray.wait(list(self._pending), timeout=0 if room else None)[0]:
                name, keep = self._pending.pop(ref)
                with self._noting_failure(name):
                    keep(ray.get(ref))
        return self._problems

    def _start(self, folder: ScenarioFolder, seed: int) -> None:
        key = Key(folder.name, seed, self._plan.config.size)
        if instance := find_instance(key, self._fingerprints[folder]):
            with self._noting_failure(str(key)):
                self._start_episodes(folder, key, instance)
        else:
            ref = _build.remote(self._scenarios[folder], key)
            self._pending[ref] = f"Building {key}", partial(self._keep_instance, folder, key)

    def _keep_instance(self, folder: ScenarioFolder, key: Key, packed: bytes) -> None:
        instance = node.store_sent(key, self._fingerprints[folder], packed)
        self._tell(f"Built {key}")
        self._start_episodes(folder, key, instance)

    def _start_episodes(self, folder: ScenarioFolder, key: Key, instance: Instance) -> None:
        self._ledger.require_same_bytes(instance)
        # The driver's own copy: had a lost node held it, Ray would build the instance again.
        packed = ray.put(pack_instance(instance))
        for cell, order, epoch in self._waiting.pop((folder, key.seed)):
            name = f"{cell}, seed {key.seed}, epoch {epoch}"
            ref = _episode.options(num_cpus=cell.cpus, name=name).remote(order, key, epoch, packed)
            self._pending[ref] = name, partial(self._keep_logs, name)

    def _keep_logs(self, name: str, logs: list[bytes]) -> None:
        for log in logs:
            draft = new_incoming(self._plan)
            draft.write_bytes(log)
            put_in_place(draft, draft.with_suffix(".eval"))
        self._back += 1
        self._tell(f"[{self._back:,}/{self._total:,}] {name}")

    @contextmanager
    def _noting_failure(self, name: str) -> Iterator[None]:
        """One failure must not end the episodes that are under way."""
        try:
            yield
        except (SignoffError, ray.exceptions.RayError) as error:
            self._problems.append(f"{name}: {getattr(error, 'cause', None) or error}")
            self._tell(self._problems[-1])
