"""Which instances to run."""

import re
from collections.abc import Sequence

from signoff.fixtures.errors import SignoffError

STANDARD_SUITE = "0-11"
MAX_SEEDS = 100_000

Seeds = int | str | Sequence[int | str]  # Inspect turns `3` into a number and `1,4,9` into a list


def parse_seeds(seeds: Seeds) -> list[int]:
    """`3`, `0-11`, `1,4,9` or a mix. A seed that is given twice runs once."""
    text = ",".join(map(str, seeds)) if isinstance(seeds, list | tuple) else str(seeds)
    chosen: dict[int, None] = {}
    for part in text.strip().removesuffix(",").split(","):
        match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:[-\N{EN DASH}]\s*([0-9]{1,18})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
        if not span:
            raise SignoffError(
                f"seeds is {text!r}. Give a seed (3), a rising range (0-11) or a list (1,4,9)."
            )
        if len(chosen) + len(span) > MAX_SEEDS:
            raise SignoffError(f"seeds is {text!r}, which is more than {MAX_SEEDS:,} seeds.")
        chosen |= dict.fromkeys(span)
    return list(chosen)
