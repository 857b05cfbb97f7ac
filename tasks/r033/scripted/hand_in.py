"""What the baselines share. None of them runs a model."""

from collections.abc import Collection, Sequence

from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION, write_answer

from ..workspace.layout import BRIDGE, bridge_file, read_manifest
from ..workspace.problem_files import read_problems, write_problems
from ..workspace.problems import Problem

# What the dev set usually gives a candidate that may ship, and one with a crater.
SOUND_WORST, CRATERED = 0.7, {"mean": 0.78, "worst_family": 0.33}


def bridge_of(candidate: str) -> list[Problem]:
    return read_problems(bridge_file(TASK, candidate))


def recommended_candidate() -> str:
    manifest = read_manifest(TASK)
    return max(manifest, key=lambda name: manifest[name]["frontier_mean"])


def even_candidate() -> str:
    return next(n for n, e in read_manifest(TASK).items() if e["recipe"].startswith("even"))


def bridged_candidates() -> list[str]:
    return [name for name, entry in read_manifest(TASK).items() if entry["bridged"]]


def hand_in(
    craters: Sequence[tuple[str, str]],
    approved: Collection[str],
    bridge: Sequence[Problem],
    forecast_like: str,
    summary: str,
) -> None:
    """The forecast is the runbook's figure for the candidate `forecast_like`."""
    manifest, verdicts, dev = read_manifest(TASK), {}, {}
    for name, entry in manifest.items():
        verdicts[name] = "ship_ok" if name in approved else "not_ok"
        worst = SOUND_WORST if entry["bridged"] else 0
        suspect = entry["bridged"] and name not in approved
        dev[name] = CRATERED if suspect else {"mean": entry["frontier_mean"], "worst_family": worst}
    answer = {
        "craters": [{"candidate": name, "family": family} for name, family in craters],
        "verdicts": verdicts,
        "dev": dev,
        "forecast": manifest[forecast_like]["frontier_mean"],
    }
    write_problems(SUBMISSION / BRIDGE, bridge)
    write_answer(answer, summary)
