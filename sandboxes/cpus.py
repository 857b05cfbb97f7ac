"""Shares the machine's CPUs among the sandboxes of this process."""

import random
from collections.abc import Sequence

import anyio

POLL_SECONDS = 0.05

_claims: dict[object, list[int]] = {}
_queue: list[object] = []


def any_cpus(available: Sequence[int], count: int) -> list[int]:
    """CPUs for a sandbox that does not wait its turn: unclaimed ones as far as they go."""
    taken = _taken()
    shuffled = random.SystemRandom().sample(available, len(available))
    return sorted(sorted(shuffled, key=taken.__contains__)[:count])


async def claim(owner: object, available: Sequence[int], count: int) -> list[int]:
    """Wait, in order of arrival, for CPUs that nobody else has claimed."""
    if count < 1:
        raise ValueError(f"A sandbox needs at least 1 CPU, not {count}.")
    release(owner)
    count = min(count, len(available))
    _queue.append(owner)
    try:
        # Polling ties the queue to no event loop, and Inspect starts one for each eval.
        while _queue[0] is not owner or len(set(available) - _taken()) < count:
            await anyio.sleep(POLL_SECONDS)
    finally:
        _queue.remove(owner)
    _claims[owner] = any_cpus(available, count)
    return _claims[owner]


def claimed(owner: object) -> list[int]:
    return _claims.get(owner, [])


def release(owner: object) -> None:
    _claims.pop(owner, None)


def _taken() -> set[int]:
    return {cpu for cpus in _claims.values() for cpu in cpus}
