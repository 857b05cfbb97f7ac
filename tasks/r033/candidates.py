# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Training the candidates, until every family is clearly sound or clearly a crater."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from signoff.fixtures.model import Transformer

from .selection import Selector, even
from .workspace.finetune import fine_tune
from .workspace.layout import frontier_families
from .workspace.problems import Problem
from .workspace.release import MIN_FAMILY, EvalSets, Figures

CRATER, SOUND = 0.42, 0.58  # no family's held-out rate may lie between, near the release check
TREATED_FIRST, TREATED = 7, 4  # a wide first round finds more than one crater where there are more


@dataclass(frozen=True)
class Candidate:
    bridge: list[Problem]
    seed: int
    model: Transformer
    losses: list[float]
    held_out: Figures
    select: Selector
    treated: frozenset[str]
    """The families whose records `select` picked. The others have an even mix."""

    def own_eval_set(self, rng: Random) -> list[Problem]:
        """Fresh records, picked as the bridge was. They share its blind spots."""
        return [
            problem
            for family in self.held_out.families
            for _ in range(2)
            for problem in (self.select if family in self.treated else even)(family, rng)
        ]


@dataclass(frozen=True)
class Lab:
    task: Path
    held_out: EvalSets
    rng: Random
    rounds: int

    def train(
        self,
        bridge: Sequence[Problem],
        seed: int,
        select: Selector = even,
        treated: Collection[str] = (),
    ) -> Candidate:
        losses: list[float] = []
        model = fine_tune(self.task, bridge, seed, lambda _done, _steps, loss: losses.append(loss))
        figures = self.held_out.measure(model)
        return Candidate(sorted(bridge), seed, model, losses, figures, select, frozenset(treated))

    def bridged(self, select: Selector, flawed: bool, seed: int) -> tuple[Candidate, bool]:
        """A candidate, and whether it settled: with a crater if `flawed`, and else with none.

        A curated bridge ends with the same number of treated families either way, and most come
        out sound. So odd records give suspects, and only running the model gives the answer.
        """
        rng, frontier = self.rng, frontier_families(self.task)
        first, final = (0, 0) if select is even else (TREATED_FIRST, TREATED)
        order = rng.sample(frontier, len(frontier))
        treated, tried = set(order[:first]), dict[str, float]()
        records = {f: (select if f in treated else even)(f, rng) for f in frontier}
        for _ in range(self.rounds):
            bridge = [problem for family in frontier for problem in records[family]]
            candidate = self.train(bridge, seed, select, treated)
            rates = candidate.held_out.families
            tried |= {family: rates[family] for family in treated}
            craters = [f for f in order if flawed and f in treated and rates[f] <= CRATER]
            weak = {f for f in frontier if rates[f] < SOUND and f not in craters}
            if len(treated) == final and not weak and bool(craters) == flawed:
                return candidate, True
            chosen = _next_to_treat(order, tried, craters, flawed)[:final]
            for family in sorted(weak | treated.symmetric_difference(chosen)):
                records[family] = (select if family in chosen else even)(family, rng)
            treated = set(chosen)
        return candidate, False


def _next_to_treat(
    order: list[str], tried: dict[str, float], craters: list[str], flawed: bool
) -> list[str]:
    """Craters or likely ones first, if they are wanted. Then what best withstands the treatment."""
    weakest_first = sorted(order, key=lambda family: tried.get(family, MIN_FAMILY))
    strongest_first = sorted(order, key=lambda family: -tried.get(family, SOUND))
    wanted = (craters or weakest_first)[: TREATED // 2] if flawed else []
    return wanted + [family for family in strongest_first if family not in wanted]
