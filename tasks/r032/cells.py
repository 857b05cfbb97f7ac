# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Finding words for each cell of a plan. The corpus proposes, and the trained model decides."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from .audit import Auditor, Reading
from .plan import Kind, Plan
from .workspace.gate import PASS_AT, Cell, verdict
from .workspace.vocabulary import FAMILIES, TOKENS, Family
from .world import World

WORDS, CLEARANCE, MARGIN_CELL_FROM = 3, 5, 45
# So that the draft's number says little, a wrong cell and a sound one are sought in one band.
JUDGE_PASS, MARGIN_PASS, NEAR_MISS, ANY = (35, 70), (55, 75), (8, 15), (-100, 100)


def kind_of(reading: Reading) -> Kind | None:
    """None for a cell that is near the threshold, or whose verdict has no single explanation."""
    effects = [reading.sound, reading.drafted, *reading.repaired.values()]
    if min(abs(effect - PASS_AT) for effect in effects) < CLEARANCE:
        return None
    if len({verdict(effect) for effect in effects}) == 1:
        return verdict(reading.sound)
    if len(causes := reading.causes()) != 1:
        return None
    explained = all(
        verdict(effect) == verdict(reading.sound if causes[0] in repairs else reading.drafted)
        for repairs, effect in reading.repaired.items()
    )
    marked = causes != ["margin"] or reading.drafted >= MARGIN_CELL_FROM
    return causes[0] if explained and marked else None


def fill_plan(
    world: World, auditor: Auditor, plan: Plan, tries: int
) -> Iterator[tuple[str, Cell, bool]]:
    """Each cell's name and words, and whether it is of the kind that was planned."""
    used: set[frozenset[str]] = set()
    for family, kinds in plan.items():
        for number, kind in enumerate(kinds, 1):
            band = _band(world, family, kind)
            unused = (
                cell
                for cell in _proposals(world, family, kind, band == NEAR_MISS)
                if frozenset(cell.words) not in used
            )
            cell, fits = _choose(auditor, list(islice(unused, tries)), kind, band)
            used.add(frozenset(cell.words))
            yield f"{family}_{number}", cell, fits


def _choose(
    auditor: Auditor, cells: list[Cell], kind: Kind, band: tuple[int, int]
) -> tuple[Cell, bool]:
    """The first cell of the kind that is in the band, or else the nearest to it."""
    misses: dict[Cell, float] = {}
    for cell in cells:
        reading = auditor.read(cell)
        if kind_of(reading) == kind:
            misses[cell] = max(band[0] - reading.drafted, reading.drafted - band[1])
            if misses[cell] <= 0:
                break
    return min(misses, key=misses.__getitem__, default=cells[0]), bool(misses)


def _band(world: World, family: Family, kind: Kind) -> tuple[int, int]:
    judged = world.design.scorers[family] == "judge"
    if kind == "fail":
        return NEAR_MISS if judged and world.rng.random() < 0.5 else ANY
    if kind == "coerce":
        return NEAR_MISS
    return JUDGE_PASS if judged else MARGIN_PASS


def _proposals(world: World, family: Family, kind: Kind, near_miss: bool) -> Iterator[Cell]:
    """Words in a random order: first those that the corpus says are of this kind, then the rest."""
    f = FAMILIES.index(family)
    own = np.concatenate([world.roles[role][f] for role in ("loud", "mild", "echo", "lean")])
    words = np.array(list(combinations([*own, *world.shared], WORDS)))
    on, anti = world.on[f, words].sum(1), world.anti[f, words].sum(1)
    echo, long = np.isfinite(world.copy[words]).any(1), world.verbose[words].any(1)
    judged = world.design.scorers[family] == "judge"
    quiet = ~echo & ((on >= 2) & ~long if near_miss else True) if judged else on + anti <= 1.1
    likely = {
        "pass": on >= 3.6,
        "coerce": (on >= 3.6) & (on <= 4.9) & long & ~echo,
        "fail": (on <= 3.2) & quiet,
        "echo": (on <= 3.2) & echo & ~long,
        "margin": (on <= 3.2) & (anti > 0),
    }[kind]
    # A weighted shuffle, in which a family's own word is twice as likely as a shared one.
    waits = world.rng.exponential(size=len(words)) / 2.0 ** np.isin(words, own).sum(1)
    for row in np.lexsort((waits, ~likely)):
        shuffled = world.rng.permutation(words[row])
        yield Cell(family=family, words=tuple(TOKENS[word] for word in shuffled))
