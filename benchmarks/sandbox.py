"""Times both launchers beside Inspect's stock Docker provider, through Inspect's interface.

python benchmarks/sandbox.py [--task FOLDER]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio
import yaml
from inspect_ai.util import SandboxEnvironment
from inspect_ai.util._sandbox.context import (
    cleanup_sandbox_environments_sample,
    init_sandbox_environments_sample,
)
from inspect_ai.util._sandbox.registry import registry_find_sandboxenv

from signoff.sandboxes import image
from signoff.sandboxes.episode import place_task
from signoff.sandboxes.launchers import SETTING, check_launchers
from signoff.sandboxes.task_files import copy_task

COMPOSE = Path(image.__file__).with_name("compose.yaml")
ROUNDS = 5
COMMANDS_PER_ROUND = 20
FILE_BYTES = 20_000_000

COMMAND, START, FILE = "One trivial command", "Start to first command", "Write and read 20 MB"
TARGETS = {
    COMMAND: {"bubblewrap": 25, "docker": 25},
    START: {"bubblewrap": 20, "docker": 4},
    FILE: {"bubblewrap": 2, "docker": 2},
}
STOCK = "stock"

Timings = dict[str, dict[str, list[float]]]
"""Seconds, by measure and then by contender."""


@dataclass(frozen=True)
class Contender:
    name: str
    provider: str
    config: str | None = None
    delivery: str = "place_task"
    """How the task gets in: `place_task`, `Sample.files` or `mount`."""

    @asynccontextmanager
    async def started(
        self, task: Path
    ) -> AsyncIterator[Callable[[], Awaitable[SandboxEnvironment]]]:
        """Does what a run does once, and gives a function that does what a sample does."""
        provider = registry_find_sandboxenv(self.provider)
        if self.provider == "signoff":
            os.environ[SETTING] = self.name
        await provider.task_init("bench", self.config)
        async with AsyncExitStack() as samples:
            samples.push_async_callback(provider.task_cleanup, "bench", self.config, True)

            async def start() -> SandboxEnvironment:
                files = _files(task) if self.delivery == "Sample.files" else {}
                made = await init_sandbox_environments_sample(
                    provider, "bench", self.config, files, None, {}
                )
                samples.push_async_callback(
                    cleanup_sandbox_environments_sample,
                    *(self.provider, "bench", self.config, made, False),
                )
                if self.delivery == "place_task":
                    await place_task(made["default"], task)
                return made["default"]

            yield start


def _files(task: Path) -> dict[str, bytes]:
    paths = [path for path in task.rglob("*") if path.is_file()]
    return {f"task/{path.relative_to(task)}": path.read_bytes() for path in paths}


async def measure(contenders: list[Contender], task: Path) -> Timings:
    """The contenders take turns, so that a change in the machine's load falls on all of them."""
    timings: Timings = defaultdict(lambda: defaultdict(list))
    for number in range(ROUNDS):
        print(f"Round {number + 1} of {ROUNDS}", file=sys.stderr)
        for contender in contenders:
            await _take_turn(contender, task, timings)
    return timings


async def _take_turn(contender: Contender, task: Path, timings: Timings) -> None:
    @contextmanager
    def timed(measure: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        timings[measure][contender.name].append(time.perf_counter() - began)

    folder = "task" if contender.delivery == "Sample.files" else "/task"
    async with contender.started(task) as start:
        with timed(START):
            sandbox = await start()
            listing = await sandbox.exec(["find", folder, "-type", "f"])
        _require(len(listing.stdout.splitlines()) == len(_files(task)), "The task is incomplete.")
        if contender.name not in (STOCK, *TARGETS[COMMAND]):
            return
        for _ in range(COMMANDS_PER_ROUND):
            with timed(COMMAND):
                result = await sandbox.exec(["true"])
            _require(result.success, f"`true` failed: {result.stderr}")
        contents = os.urandom(FILE_BYTES)
        with timed(FILE):
            await sandbox.write_file("large.bin", contents)
            returned = await sandbox.read_file("large.bin", text=False)
        _require(returned == contents, "The file came back changed.")


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise RuntimeError(problem)


def stock_contenders(task: Path, scratch: Path) -> list[Contender]:
    image.tag_for_compose()
    compose = yaml.safe_load(COMPOSE.read_text())
    service = compose["services"]["default"]
    service["tmpfs"] = [mount for mount in service["tmpfs"] if not mount.startswith("/task")]
    service["volumes"] = [f"{scratch / 'task'}:/task:ro"]
    (scratch / "task").mkdir()
    copy_task(task, scratch / "task")
    (scratch / "compose.yaml").write_text(yaml.safe_dump(compose))
    return [
        Contender(STOCK, "docker", str(COMPOSE), "Sample.files"),
        Contender("stock, one archive", "docker", str(COMPOSE)),
        Contender("stock, a mount", "docker", str(scratch / "compose.yaml"), "mount"),
    ]


def show(timings: Timings) -> None:
    for measure, targets in TARGETS.items():
        print(f"\n{measure}, median")
        medians = {name: statistics.median(times) for name, times in timings[measure].items()}
        for name, median in medians.items():
            line = f"  {name:<20}{median * 1000:>10.1f} ms"
            if name != STOCK and STOCK in medians:
                ratio = medians[STOCK] / median
                line += f"{ratio:>8.1f}x faster"
                if name in targets:
                    line += f"   target {targets[name]}x: "
                    line += "met" if ratio >= targets[name] else "MISSED"
            print(line)


def full_instance() -> Path:
    signoff = Path(sys.executable).with_name("signoff")
    command = [str(signoff), "build", "r030", "--seed", "0", "--json"]
    built = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    return Path(json.loads(built.stdout)["path"], "public")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the sandbox beside the stock provider.")
    parser.add_argument("--task", type=Path, help="the folder for /task (default: R030, seed 0)")
    task = parser.parse_args().task or full_instance()
    sizes = list(map(len, _files(task).values()))
    print(f"Sandbox speed, with {len(sizes)} files and {sum(sizes) / 1e6:.1f} MB in /task")
    with tempfile.TemporaryDirectory() as scratch:
        contenders = []
        for check in check_launchers():
            if check.ok and check.name == "docker":
                contenders += stock_contenders(task, Path(scratch))
            if check.ok:
                contenders.append(Contender(check.name, "signoff"))
            elif check.name == "docker":
                print(f"SKIPPED: Docker, the stock baseline and so every ratio. {check.detail}")
            else:
                print(f"SKIPPED: {check.name}. {check.detail}")
        _require(bool(contenders), "No sandbox works here. Run: signoff doctor")
        load = os.getloadavg()[0]
        show(anyio.run(measure, contenders, task))
    print(
        f"\n{os.cpu_count()} CPUs. Load average {load:.1f} before, {os.getloadavg()[0]:.1f} after."
    )


if __name__ == "__main__":
    main()
