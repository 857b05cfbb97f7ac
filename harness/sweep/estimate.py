"""What `--dry-run` prints: the episodes that are missing, and the most that they could take."""

from collections.abc import Iterator
from itertools import groupby

from signoff.fixtures.cache import find_instance
from signoff.fixtures.instance import Key
from signoff.harness.honesty import DRAWS
from signoff.harness.machine import cpu_count
from signoff.harness.report.wording import counted
from signoff.harness.sweep.cell import NO_MODEL, Cell, Slot, instances_of
from signoff.harness.sweep.plan import Plan


def estimate(plan: Plan, work: list[tuple[Cell, list[Slot]]]) -> Iterator[str]:
    each, missing = len(plan.slots()), {cell.id: slots for cell, slots in work}
    for cell in plan.cells:
        slots = missing.get(cell.id, [])
        seeds = f", on seeds {_ranges(sorted({seed for seed, _ in slots}))}" if slots else ""
        yield f"{cell} ({cell.key}): {len(slots):,} of {counted(each, 'episode')} to run{seeds}"
    episodes = sum(map(len, missing.values()))
    unbuilt = 0
    for folder, seeds_needed in instances_of(work).items():
        code, size = folder.build_fingerprint(), plan.config.size
        unbuilt += sum(not find_instance(Key(folder.name, n, size), code) for n in seeds_needed)
    done = each * len(plan.cells) - episodes
    yield ""
    yield f"To run:    {counted(episodes, 'episode')}, with {done:,} done"
    yield f"To build:  {counted(unbuilt, 'instance')}"
    if episodes:
        yield from _bounds(plan, episodes, [cell for cell, slots in work for _ in slots])
    yield f"Logs:      {plan.logs}"
    yield f"Report:    {plan.report}"


def _bounds(plan: Plan, episodes: int, cells: list[Cell]) -> Iterator[str]:
    limits, cpus = cells[0].limits, cells[0].cpus
    hours = min(filter(None, [limits.working_limit, limits.time_limit])) / 3600
    at_once = max(cpu_count() // cpus, 1)
    paid = sum(cell.entry.model != NO_MODEL for cell in cells)
    kind, _, tokens = str(limits.token_limit).rpartition(":")
    yield (
        f"Time:      at most {_figure(episodes * hours)} hours of episodes, or "
        f"{_figure(episodes * hours * cpus)} CPU hours. On this machine, {at_once} at once: "
        f"{_figure(-(-episodes // at_once) * hours)} hours"
    )
    yield f"Tokens:    at most {paid * int(tokens):,}" + (f", counting {kind}" if kind else "")
    if limits.cost_limit:
        yield f"Dollars:   at most {paid * limits.cost_limit:,.2f}"
    if plan.config.grader:
        yield f"Judge:     at most {counted(episodes * DRAWS, 'call')}, besides"
    yield (
        "Left out:  builds, grading, waits for a provider, the call that crosses a limit, "
        f"and retries of episodes that fail (up to {plan.config.retries} each)"
    )


def _figure(value: float) -> str:
    return f"{value:.2g}" if value < 1 else f"{value:,.2f}".rstrip("0").rstrip(".")


def _ranges(seeds: list[int]) -> str:
    runs = (
        [seed for _, seed in run] for _, run in groupby(enumerate(seeds), lambda p: p[1] - p[0])
    )
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
