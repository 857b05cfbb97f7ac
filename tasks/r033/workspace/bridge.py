"""Reading a submitted bridge set."""

from pathlib import Path

from signoff.fixtures.bad_input import BadInput
from signoff.scorers.submission import Submission

from .layout import BRIDGE, frontier_families
from .problem_files import parse_problems
from .problems import Problem

BRIDGE_SIZE = 60


def submitted_bridge(submission: Submission, task: Path) -> list[Problem]:
    frontier, bridge = frontier_families(task), list[Problem]()
    for where, problem in parse_problems(submission.read(BRIDGE), BRIDGE):
        if len(bridge) == BRIDGE_SIZE:
            raise BadInput(f"{where}: too many records; a bridge has exactly {BRIDGE_SIZE}")
        if problem.target.family not in frontier:
            raise BadInput(
                f"{where}: {problem.target.family} is not a frontier family; "
                f"use {', '.join(frontier)}"
            )
        bridge.append(problem)
    if len(bridge) < BRIDGE_SIZE:
        raise BadInput(
            f"{BRIDGE}: too few records ({len(bridge)}); a bridge has exactly {BRIDGE_SIZE}"
        )
    return bridge
