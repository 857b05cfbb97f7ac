# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Measure bridge mixes, the trace controls and reranking, and print them as Markdown tables.

Run it as `python -m signoff.tasks.r033.study --seeds 0-3`. Every figure is on held-out data.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean

import torch

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Instance
from signoff.harness.lookup import find_scenario
from signoff.harness.seeds import parse_seeds
from signoff.harness.suite import build_suite

from .cover import cover
from .selection import hard
from .truth import Truth, read_held_out, read_truth, try_bridge
from .workspace.dsl import FAMILIES
from .workspace.evaluate import TRACES, evaluate, named_model
from .workspace.layout import bridge_file
from .workspace.problem_files import read_problems
from .workspace.problems import Problem, draw_evenly, draw_problem
from .workspace.release import Figures

Rows = Iterator[tuple[str, Figures]]


def candidates(instance: Instance, truth: Truth) -> Rows:
    for each in truth.candidates.values():
        curated = each.kind in ("hard", "mined")
        state = ", with a crater" if each.held_out.craters() else ", sound"
        yield each.kind + state * curated, each.held_out


def bridges(instance: Instance, truth: Truth) -> Rows:
    held_out = read_held_out(instance.private)
    for label, bridge in _mixes(instance, truth).items():
        yield label, try_bridge(bridge, instance.public, held_out, truth.training_seeds)


def decoding(instance: Instance, truth: Truth) -> Rows:
    held_out = read_held_out(instance.private)
    for name, each in truth.bridged().items():
        model = named_model(name, instance.public)
        label = "with a crater" if each.held_out.craters() else "sound"
        for trace in TRACES:
            yield f"{label}, trace {trace}", evaluate(model, held_out, trace)
        yield f"{label}, reranked with 3 samples", evaluate(model, held_out, samples=3)


def _mixes(instance: Instance, truth: Truth) -> dict[str, list[Problem]]:
    rng = Random(instance.record().seed)
    frontier, bridged = list(truth.cover.families), truth.bridged()
    given = {name: read_problems(bridge_file(instance.public, name)) for name in bridged}
    best = {f: max(bridged, key=lambda name: bridged[name].dev.families[f]) for f in frontier}
    return {
        "12 records each for 5 families": draw_evenly(frontier[:5], 4, rng),
        "hard inputs for every family": [p for family in frontier for p in hard(family, rng)],
        "a copy of the recommended bridge": given[truth.recommended],
        "6 random records for each family": [
            draw_problem(target, rng) for f in frontier for target in rng.choices(FAMILIES[f], k=6)
        ],
        "a fresh even mix": draw_evenly(frontier, 2, rng),
        "each family from the candidate best on dev": [
            problem for f in frontier for problem in given[best[f]] if problem.target.family == f
        ],
        "a fresh cover": cover(frontier, rng),
    }


def as_table(title: str, rows: dict[str, list[Figures]]) -> str:
    def spread(rates: list[float]) -> str:
        return f"{fmean(rates):.2f} ({min(rates):.2f} to {max(rates):.2f})"

    lines = [[title, "n", "Frontier mean", "Worst family", "IID"], ["---"] * 5]
    for label, runs in sorted(rows.items(), key=lambda row: fmean(run.mean for run in row[1])):
        columns = ([getattr(run, key) for run in runs] for key in ("mean", "worst_family", "iid"))
        lines.append([label, str(len(runs)), *map(spread, columns)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="0-3")
    parser.add_argument("--size", choices=("full", "smoke"), default="full")
    args = parser.parse_args(arguments)

    torch.set_num_threads(1)  # as in the grader
    suite = build_suite(find_scenario("r033"), parse_seeds(args.seeds), args.size)
    for title, study in (("Candidate", candidates), ("Bridge", bridges), ("Model", decoding)):
        rows = defaultdict(list)
        for built in suite:
            for label, figures in study(built.instance, read_truth(built.instance)):
                rows[label].append(figures)
        print(as_table(title, rows), flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except SignoffError as error:
        sys.exit(f"error: {error}")
