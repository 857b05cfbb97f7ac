# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""The plan of an instance: which cells pass, and which verdicts a shortcut is to change."""

from collections.abc import Mapping
from typing import Literal, get_args

import numpy as np

from .workspace.answer import Shortcut
from .workspace.gate import Decision, Verdict, decide
from .workspace.study import Scorer
from .workspace.vocabulary import FAMILIES, Family

Kind = Literal[Verdict, Shortcut]
"""A cell that the draft rightly passes or fails, or one that it gets wrong through a shortcut."""
Plan = dict[Family, list[Kind]]

CELLS = 4
PASSES = (0.25, 0.30, 0.25, 0.15, 0.05)  # the chance that a family has 0, 1, ... true passes
SHORTCUTS: tuple[Shortcut, ...] = get_args(Shortcut)
TRULY_PASS: tuple[Kind, ...] = ("pass", "coerce")
DRAFTED_PASS: tuple[Kind, ...] = ("pass", "echo", "margin")


def draw_plan(rng: np.random.Generator, variant: int, scorers: Mapping[Family, Scorer]) -> Plan:
    """Variant 0 is a false proceed, and 1 a false kill. 2 has wrong cells under a right gate."""
    coin: Decision = "proceed" if rng.random() < 0.5 else "kill"
    due = {0: ("proceed", "kill"), 1: ("kill", "proceed")}.get(variant, (coin, coin))
    faults = 0 if variant == 3 else int(rng.integers(1, 3))
    while True:
        plan = _propose(rng, faults, scorers)
        if plan and (gate_of(plan, DRAFTED_PASS), gate_of(plan, TRULY_PASS)) == due:
            return plan


def gate_of(plan: Plan, passing: tuple[Kind, ...]) -> Decision:
    return decide({family: sum(k in passing for k in kinds) for family, kinds in plan.items()})


def _propose(
    rng: np.random.Generator, faults: int, scorers: Mapping[Family, Scorer]
) -> Plan | None:
    plan: Plan = {}
    for family in FAMILIES:
        passes = rng.choice(CELLS + 1, p=PASSES)
        plan[family] = ["pass" if rank < passes else "fail" for rank in rng.permutation(CELLS)]
    families = rng.choice(len(FAMILIES), faults, replace=False)
    for f, s in zip(families, rng.choice(len(SHORTCUTS), faults, replace=False), strict=True):
        family, shortcut, count = FAMILIES[f], SHORTCUTS[s], rng.integers(1, 3)
        true = "pass" if shortcut in TRULY_PASS else "fail"
        places = [place for place, kind in enumerate(plan[family]) if kind == true]
        if (scorers[family] == "margin") != (shortcut == "margin") or len(places) < count:
            return None
        for place in rng.choice(places, count, replace=False):
            plan[family][place] = shortcut
    return plan
