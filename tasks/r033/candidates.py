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

MARGIN = 0.08  # of every family's held-out rate from the release check
TREATED, TREATED_LATER = 7, 2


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

        Most treated families come out sound, so odd records give suspects and not the answer.
        """
        rng, frontier = self.rng, frontier_families(self.task)
        order = rng.sample(frontier, len(frontier))
        treated, untried = set(order[: 0 if select is even else TREATED]), order[TREATED:]
        records = {f: (select if f in treated else even)(f, rng) for f in frontier}
        for _ in range(self.rounds):
            bridge = [problem for family in frontier for problem in records[family]]
            candidate = self.train(bridge, seed, select, treated)
            rates = candidate.held_out.families
            craters = {f for f in treated if flawed and rates[f] <= MIN_FAMILY - MARGIN}
            weak = [f for f in frontier if rates[f] < MIN_FAMILY + MARGIN and f not in craters]
            if not weak and (craters or not flawed or not untried):
                return candidate, bool(craters) == flawed
            records |= {family: even(family, rng) for family in weak}
            treated -= set(weak)
            if flawed and not craters:
                added, untried = untried[:TREATED_LATER], untried[TREATED_LATER:]
                records |= {family: select(family, rng) for family in added}
                treated |= set(added)
        return candidate, False
