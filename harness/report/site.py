"""From logs to a static site."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from signoff.fixtures.errors import SignoffError
from signoff.harness.report import folder
from signoff.harness.report.episodes import Transcript
from signoff.harness.report.exports import write_exports
from signoff.harness.report.leaderboard import boards_of
from signoff.harness.report.logs import Skipped, find_logs, read_logs
from signoff.harness.report.pages import write_episode, write_index
from signoff.harness.report.wording import visible


def write_report(
    logs: Path | Sequence[Path],
    out: Path,
    *,
    leaderboard_only: bool = False,
    warn: Callable[[str], None] = lambda message: None,
) -> Path:
    """Report on logs, or folders of them, in the folder `out`. Returns the path of the index.

    Args:
        leaderboard_only: Leave out all that tells of single episodes, and so of instances.
        warn: Is told of each log that was skipped. The index lists them too.
    """
    places = [logs] if isinstance(logs, Path) else logs
    try:
        folder.require_ours(out)
        with tempfile.TemporaryDirectory(prefix="signoff-report-") as draft:
            pages, skipped = _write_draft(places, Path(draft), leaderboard_only)
            folder.publish(Path(draft), out, pages)
    except OSError as error:
        raise SignoffError(f"The report could not be written to {out}: {error}") from None
    for log in skipped:
        warn(_told(log))
    return out / folder.INDEX


def _write_draft(
    places: Sequence[Path], draft: Path, leaderboard_only: bool
) -> tuple[list[str], list[Skipped]]:
    def visit(transcript: Transcript) -> None:
        if not leaderboard_only:
            write_episode(draft / f"{folder.PAGES}/{transcript.row.page}", transcript)

    (draft / folder.PAGES).mkdir()
    reading = read_logs(find_logs(places), visit)
    rows, skipped = reading.rows.values(), sorted(reading.skipped)
    if not rows:
        problem = f"There is no signoff episode to report in {', '.join(map(str, places))}."
        raise SignoffError("\n".join([problem, *map(_told, skipped)]))
    boards = boards_of(rows)
    write_index(draft / folder.INDEX, boards, skipped, with_episodes=not leaderboard_only)
    if leaderboard_only:
        return [], skipped
    write_exports(boards, draft)
    return [row.page for row in rows if row.page], skipped


def _told(skipped: Skipped) -> str:
    return visible(f"Skipped {skipped.log}: {skipped.reason} {skipped.detail}".strip())
