"""The numbers behind the plots. The templates draw them, in the page's own colours."""

import math
from collections import defaultdict
from dataclasses import dataclass

from signoff.harness.report.episodes import Row
from signoff.harness.report.leaderboard import Board, Line
from signoff.scorers.grade import Forecast


@dataclass(frozen=True)
class Scatter:
    """Forecast against measured result, with one scale on both axes."""

    name: str
    ticks: list[float]
    points: list[tuple[Line, Row, Forecast]]

    def place(self, value: float) -> float:
        """From 0 to 1 along an axis. A wild forecast is drawn at the edge."""
        return share(value, self.ticks[0], self.ticks[-1])


def scatters_of(board: Board) -> list[Scatter]:
    points = defaultdict(list)
    for line in board.scripted + board.models:  # the models are drawn on top
        for row in line.rows:
            for forecast in row.forecasts:
                points[forecast.name].append((line, row, forecast))
    return [
        Scatter(name, _ticks([forecast.measured for *_, forecast in some]), some)
        for name, some in points.items()
    ]


def share(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low))) if high != low else 0.0


def _ticks(measured: list[float]) -> list[float]:
    """From 0 to 1, or wider if a measurement lies outside."""
    low, high = math.floor(min(0, *measured)), math.ceil(max(1, *measured))
    return [low + (high - low) * quarter / 4 for quarter in range(5)]
