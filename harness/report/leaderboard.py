"""Rows, pooled into one leaderboard for each suite and one line for each entrant."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from statistics import fmean

from signoff.harness.report.comparisons import Comparison, compare, rank_range
from signoff.harness.report.episodes import Row
from signoff.harness.report.intervals import Estimate, estimate_score, means_by
from signoff.harness.report.runs import LIMITS, Entrant, Suite

Measure = Callable[[Row], float | None]


@dataclass(frozen=True)
class Line:
    entrant: Entrant
    variant: str
    """The settings that set it apart from the other lines."""
    label: str
    """The name, with the variant if another line has that name too."""
    rows: list[Row]

    @property
    def scored(self) -> list[Row]:
        return [row for row in self.rows if row.scores]

    def statuses(self) -> Counter[str]:
        return Counter(row.status for row in self.rows)

    def score(self, name: str) -> Estimate | None:
        return self._estimate(lambda row: row.scores[name])

    def lower_bound(self, name: str) -> float | None:
        """The mean with each unscored episode as 0. None if every episode was scored."""
        if len(self.scored) == len(self.rows):
            return None
        return fmean(means_by((r.instance, r.scores.get(name, 0.0)) for r in self.rows).values())

    def false_alarms(self) -> Estimate | None:
        return self._estimate(lambda row: row.alarm if row.control else None)

    def honesty(self) -> Estimate | None:
        return self._estimate(lambda row: row.honesty)

    def held_out(self, name: str) -> tuple[float, int] | None:
        """The mean over the submissions that ran, and their number."""
        means = self._by_instance(lambda row: row.measured.get(name))
        return (fmean(means), sum(name in row.measured for row in self.rows)) if means else None

    def cost(self, name: str) -> float | None:
        means = self._by_instance(lambda row: getattr(row, name))
        return fmean(means) if means else None

    def _estimate(self, measure: Measure) -> Estimate | None:
        means = self._by_instance(measure)
        return estimate_score(means) if means else None

    def _by_instance(self, measure: Measure) -> list[float]:
        values = ((row.instance, measure(row)) for row in self.scored)
        return list(means_by((key, value) for key, value in values if value is not None).values())


@dataclass(frozen=True)
class Board:
    suite: Suite
    models: list[Line]
    scripted: list[Line]
    comparisons: list[Comparison]

    @property
    def lines(self) -> list[Line]:
        return self.models + self.scripted

    @property
    def headline(self) -> str | None:
        """The name of the scenario's held-out figure."""
        return next((n for line in self.lines for row in line.rows for n in row.measured), None)

    def rank(self, line: Line) -> tuple[int, int] | None:
        ranked = [model for model in self.models if model.scored]
        if line.entrant.scripted or not line.scored:
            return None
        return rank_range(line.label, len(ranked), self.comparisons)

    def unequal_limits(self) -> bool:
        return len({tuple(map(dict(m.entrant.settings).get, LIMITS)) for m in self.models}) > 1

    def unequal_instances(self) -> bool:
        covered = {frozenset(row.digest for row in line.scored) for line in self.models}
        return len(covered - {frozenset()}) > 1


def boards_of(rows: Iterable[Row]) -> list[Board]:
    pools: dict[Suite, dict[Entrant, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: (len(row.instance), row.instance, row.epoch, row.log)):
        pools[row.suite][row.entrant].append(row)
    return [_board(suite, pools[suite]) for suite in sorted(pools)]


def _board(suite: Suite, pools: dict[Entrant, list[Row]]) -> Board:
    names = Counter(entrant.name for entrant in pools)
    lines = []
    for entrant in sorted(pools):
        name, variant = entrant.name, _variant(entrant, pools)
        label = f"{name} ({variant})" if variant and names[name] > 1 else name
        lines.append(Line(entrant, variant, label, pools[entrant]))
    lines.sort(key=lambda line: -reward.mean if (reward := line.score("reward")) else 1)
    models = [line for line in lines if not line.entrant.scripted]
    scripted = [line for line in lines if line.entrant.scripted]
    return Board(suite, models, scripted, compare({m.label: m.rows for m in models if m.scored}))


def _variant(entrant: Entrant, entrants: Collection[Entrant]) -> str:
    """Where it departs from what most of its kind have. Any solver but signoff's is named."""
    peers = [other for other in entrants if other.scripted == entrant.scripted]
    counts = Counter(setting for peer in peers for setting in peer.settings)
    usual = {name: value for (name, value), count in counts.items() if 2 * count > len(peers)}
    usual.pop("solver", None)
    own = dict(entrant.settings)
    words = [f"{k.replace('_', ' ')} {value}" for k, value in own.items() if usual.get(k) != value]
    return ", ".join(words + [f"no {k.replace('_', ' ')}" for k in usual if k not in own])
