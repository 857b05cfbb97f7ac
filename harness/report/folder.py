"""The report's folder. Only a report's own files are ever replaced."""

import shutil
from pathlib import Path

from signoff.fixtures.errors import SignoffError

INDEX, CSV, JSON, PAGES = "index.html", "episodes.csv", "episodes.json", "episodes"
PAGE_NAMES = "[0-9a-f]" * 16 + ".html"
MARK = '<meta name="generator" content="signoff report">'


def require_ours(out: Path) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if (out / INDEX).is_file():
        with (out / INDEX).open(encoding="utf-8", errors="replace") as index:
            if MARK in index.read(1000):
                return
    raise SignoffError(
        f"{out} exists and is not a signoff report, so it was left alone. "
        "Give --out a new or empty folder."
    )


def publish(draft: Path, out: Path, pages: list[str]) -> None:
    """Old pages go, since they reveal instances. The index comes first, since it holds the mark."""
    out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(draft / INDEX, out / INDEX)
    for old in [out / CSV, out / JSON, *(out / PAGES).glob(PAGE_NAMES)]:
        old.unlink(missing_ok=True)
    if pages:
        (out / PAGES).mkdir(exist_ok=True)
        for name in [CSV, JSON, *(f"{PAGES}/{page}" for page in pages)]:
            shutil.move(draft / name, out / name)
    elif (out / PAGES).is_dir() and not any((out / PAGES).iterdir()):
        (out / PAGES).rmdir()
