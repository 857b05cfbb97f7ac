"""The language and its interpreter. A program `PRE OP K` computes OP(PRE(x), K) for x in 0..11."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

INPUTS = range(12)
KS = (1, 2, 3)
PRE: dict[str, Callable[[int], int]] = {
    "same": lambda x: x,
    "flip": lambda x: 11 - x,
    "half": lambda x: x // 2,
    "double": lambda x: 2 * x % 12,
    "dist": lambda x: abs(x - 6),
    "third": lambda x: x // 3,
    "cap": lambda x: min(x, 6),
}
OP: dict[str, Callable[[int, int], int]] = {
    "add": lambda v, k: (v + k) % 12,
    "sub": lambda v, k: (v - k) % 12,
    "rsub": lambda v, k: (k - v) % 12,
    "mul": lambda v, k: v * (k + 1) % 12,
    "mod": lambda v, k: v % (k + 2),
    "xor": lambda v, k: (v ^ k) % 12,
}


class Program(NamedTuple):
    pre: str
    op: str
    k: int

    @property
    def family(self) -> str:
        return f"{self.pre}_{self.op}"

    def __str__(self) -> str:
        return f"{self.pre} {self.op} {self.k}"


FAMILIES = {f"{pre}_{op}": [Program(pre, op, k) for k in KS] for pre in PRE for op in OP}
"""A family is a PRE with an OP, such as `half_add`. It has one program for each K."""
PROGRAMS = [program for programs in FAMILIES.values() for program in programs]


@cache
def outputs(program: Program) -> tuple[int, ...]:
    """What the program returns for each input."""
    return tuple(OP[program.op](PRE[program.pre](x), program.k) for x in INPUTS)
