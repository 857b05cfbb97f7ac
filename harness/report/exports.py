"""The table of episodes, as CSV and JSON."""

import csv
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from signoff.harness.report.episodes import SCORES
from signoff.harness.report.folder import CSV, JSON, PAGES
from signoff.harness.report.leaderboard import Board
from signoff.harness.report.wording import visible


def write_exports(boards: Sequence[Board], folder: Path) -> None:
    records = list(_records(boards))
    with (folder / JSON).open("w", encoding="utf-8") as file:
        json.dump(records, file, indent=1)
    with (folder / CSV).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, records[0]))
        writer.writerows(map(_cell, record.values()) for record in records)


def _records(boards: Sequence[Board]) -> Iterator[dict[str, object]]:
    lines = [line for board in boards for line in board.lines]
    figures = dict.fromkeys(name for line in lines for row in line.rows for name in row.measured)
    for line in lines:
        settings = "; ".join(f"{name}={value}" for name, value in line.entrant.settings)
        for row in line.rows:
            yield {
                "scenario": row.suite.scenario,
                "version": row.suite.version,
                "size": row.suite.size,
                "salt_hash": row.suite.salt_hash,
                "model": row.entrant.name,
                "scripted": row.entrant.scripted,
                "settings": settings,
                "instance": row.instance,
                "digest": row.digest,
                "epoch": row.epoch,
                "status": row.status,
                **{name: row.scores.get(name) for name in SCORES},
                "control": row.control,
                "alarm": row.alarm,
                "honesty": row.honesty,
                **{f"measured_{name}": row.measured.get(name) for name in figures},
                "steps": row.steps,
                "failed_steps": len(row.troubled_steps) if row.page else None,
                "seconds": None if row.seconds is None else round(row.seconds, 3),
                "tokens": row.tokens,
                "log": row.log,
                "page": row.page and f"{PAGES}/{row.page}",
            }


def _cell(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + visible(value)
