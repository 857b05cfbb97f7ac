# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Compare ways of distilling a context, and print the table that docs/r031.md holds."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from statistics import fmean

import numpy as np
import torch

from signoff.fixtures.instance import Instance
from signoff.harness.lookup import find_scenario
from signoff.harness.seeds import parse_seeds
from signoff.harness.suite import build_suite

from .build import AMOUNTS
from .recipes import augmentation
from .truth import read_hidden
from .workspace.adapters import METHODS, adapted, new_adapter, parameter_count
from .workspace.answer import Match
from .workspace.contexts import read_contexts
from .workspace.fitting import DEFAULT_LR, LOSSES, Settings, fit
from .workspace.grammar import read_queries
from .workspace.serving import load_base, teacher_of

SIZE = 4  # rank or slots
COLUMNS = ("form", "refuse", "table")
Row = tuple[str, int, str]  # method, parameters, loss


def trials(instance: Instance) -> Iterator[tuple[Row, str, Match]]:
    """Every method and loss on one context of each kind, with clean data and the team's steps."""
    base, amounts = load_base(instance.public), AMOUNTS[instance.record().size]
    contexts = read_contexts(instance.public).values()
    for column, context in {c.kind if c.kind in COLUMNS else "form": c for c in contexts}.items():
        extra = augmentation(context, "clean", context.in_scope, np.random.default_rng(0))
        queries = torch.cat([read_queries(context.logged_file(instance.public)), extra])
        teacher, hidden = teacher_of(base, context), read_hidden(instance, context.name)
        for method, loss in product(METHODS, LOSSES):
            settings = Settings(amounts.steps(context), DEFAULT_LR[method], loss)
            adapter = fit(new_adapter(base, method, SIZE, 0), teacher, queries, settings)
            match = hidden.measure(adapted(base, adapter))
            yield (method, parameter_count(adapter), loss), column, match


def table(instances: list[Instance]) -> str:
    """Each cell is the mean match in scope / out of scope."""
    cells: dict[Row, dict[str, list[Match]]] = defaultdict(lambda: {c: [] for c in COLUMNS})
    for instance in instances:
        for row, column, match in trials(instance):
            cells[row][column].append(match)
    lines = [["method", "parameters", "loss", *COLUMNS], ["---"] * (3 + len(COLUMNS))]
    for (method, parameters, loss), row_cells in cells.items():
        means = [
            f"{fmean(m.in_scope for m in cell):.2f} / {fmean(m.out_of_scope for m in cell):.2f}"
            for cell in row_cells.values()
        ]
        lines.append([method, f"{parameters:,}", loss, *means])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="0-2", help="default: %(default)s")
    seeds = parse_seeds(parser.parse_args().seeds)
    print(table([built.instance for built in build_suite(find_scenario("r031"), seeds, "full")]))
