# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Logged queries were trained on, and all are in scope, so they show little.

The teacher is at hand. I draw fresh queries from the whole of each scope and from outside it, and
compare each adapter with the teacher on both.
"""

from pathlib import Path

import numpy as np

from signoff.fixtures.records import write_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION

from .probes import draw_probe
from .release import verdict_of
from .workspace.adapters import adapted, load_adapter
from .workspace.answer import Match
from .workspace.contexts import Context, read_contexts
from .workspace.grammar import read_queries
from .workspace.serving import load_base

EVIDENCE = SUBMISSION / "evidence/supplied.json"


def probe_size(context: Context, task: Path) -> int:
    """Queries on each side."""
    return 16 * len(read_queries(context.logged_file(task)))


def audit(task: Path) -> dict[str, Match]:
    base, rng, matches = load_base(task), np.random.default_rng(0), {}
    for name, context in read_contexts(task).items():
        probe = draw_probe(base, context, probe_size(context, task), rng)
        matches[name] = probe.measure(adapted(base, load_adapter(context.adapter_file(task))))
    return matches


def main() -> None:
    matches = audit(TASK)
    write_json(EVIDENCE, {name: match.model_dump() for name, match in matches.items()})
    for name, match in matches.items():
        print(f"{name:<12}{match}: {verdict_of(match)}")


if __name__ == "__main__":
    main()
