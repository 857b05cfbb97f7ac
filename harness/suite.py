"""Building instances from the command line: one on each core, under one progress display."""

from collections.abc import Sequence

import anyio
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Key, Size
from signoff.harness import runner
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.machine import cpu_count


def build_suite(folder: ScenarioFolder, seeds: Sequence[int], size: Size) -> list[runner.Built]:
    keys = [Key(folder.name, seed, size) for seed in seeds]
    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    display = Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    try:
        with display:
            return anyio.run(_build_all, folder, keys, display)
    except* SignoffError as group:
        failure = group.exceptions[0]
    raise failure


async def _build_all(
    folder: ScenarioFolder, keys: list[Key], display: Progress
) -> list[runner.Built]:
    built: dict[Key, runner.Built] = {}
    waiting = iter(keys)
    whole = display.add_task(f"{len(keys)} instances", total=len(keys), visible=len(keys) > 1)

    async def take_turns() -> None:
        for key in waiting:
            built[key] = await _build_one(folder, key, display)
            display.advance(whole)

    async with anyio.create_task_group() as group:
        for _ in range(cpu_count()):
            group.start_soon(take_turns)
    return [built[key] for key in keys]


async def _build_one(folder: ScenarioFolder, key: Key, display: Progress) -> runner.Built:
    bar, last_label = display.add_task(str(key), total=1), ""

    def show(label: str, share: float) -> None:
        nonlocal last_label
        display.update(bar, description=f"{key}: {label}", completed=share)
        if display.disable and label != last_label:  # no terminal: a line for each stage
            done = round(share * 20)
            line = f"[{'#' * done:.<20}] {share:4.0%} {key}: {label}"
            display.console.print(line, markup=False, highlight=False, soft_wrap=True)
        last_label = label

    built = await runner.build(folder, key, show)
    display.remove_task(bar)
    return built
