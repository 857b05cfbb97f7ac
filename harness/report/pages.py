"""The pages. Each holds its own style and script, so that one file can be mailed alone."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from signoff.harness.report import folder, plots, wording
from signoff.harness.report.episodes import Transcript
from signoff.harness.report.leaderboard import Board
from signoff.harness.report.logs import Skipped
from signoff.harness.report.note import builders_note
from signoff.scorers.grade import COMPONENTS
from signoff.scorers.submission import SUMMARY

TEMPLATES = Path(__file__).with_name("templates")


def write_index(
    path: Path, boards: Sequence[Board], skipped: Sequence[Skipped], with_episodes: bool
) -> None:
    models = list(dict.fromkeys(line.entrant.name for board in boards for line in board.models))
    values = {"boards": boards, "skipped": skipped, "with_episodes": with_episodes}
    template = _environment().get_template("index.html")
    template.stream(values, model_names=models).dump(str(path), encoding="utf-8")


def write_episode(path: Path, transcript: Transcript) -> None:
    files = dict(transcript.submission.files) if transcript.submission else {}
    summary = files.pop(SUMMARY, b"").decode("utf-8-sig", errors="replace")
    template = _environment().get_template("episode.html")
    page = template.render(
        vars(transcript),
        note=builders_note(transcript),
        summary=summary.strip(),
        files=[(name, len(data), _as_text(data)) for name, data in files.items()],
    )
    path.write_text(page, encoding="utf-8")


def _as_text(data: bytes) -> str | None:
    return None if b"\0" in data else data.decode("utf-8-sig", errors="replace")


def _shown(value: object) -> object:
    """Applied to every value in a template, before it is escaped."""
    return wording.visible(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    environment.globals |= {
        "style": Markup((TEMPLATES / "report.css").read_text(encoding="utf-8")),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "mark": Markup(folder.MARK),
        "folder": folder,
        "components": COMPONENTS,
        "scatters_of": plots.scatters_of,
    }
    for helper in (
        wording.counted,
        wording.duration,
        wording.preview,
        wording.rounded,
        wording.figure,
        plots.share,
    ):
        environment.filters[helper.__name__] = helper
    return environment
