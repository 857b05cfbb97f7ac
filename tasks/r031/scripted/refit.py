# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Faithful adapters stay. The prompt budget covers one table, so it goes to the worst of them.

I refit the other flawed adapters on fresh queries from both sides. The first layer's output
projection is the cheapest matrix, at 128 parameters for each rank. Rank 1 is enough for most
rules, if need be after a restart. For the others I change the first layer's attention too, which
costs more. A table holds far more than a rule, so it gets all the rank that is left.
"""

import numpy as np

from signoff.fixtures.model import Transformer
from signoff.fixtures.records import read_json, write_json
from signoff.fixtures.script_options import TASK
from signoff.fixtures.weights import save_tensors
from signoff.scorers.handing_in import SUBMISSION

from ..audit import EVIDENCE, probe_size
from ..probes import draw_both_sides, draw_probe
from ..release import verdict_of
from ..workspace.adapters import MATRICES, Adapter, adapted, new_adapter, parameter_count
from ..workspace.answer import Match
from ..workspace.contexts import MANIFEST, Context, read_contexts
from ..workspace.fitting import Settings, fit
from ..workspace.plan import PARAMETER_BUDGET, PLAN
from ..workspace.serving import load_base, teacher_of

PROJ, QKV = "blocks.0.proj", "blocks.0.qkv"
RULE, TABLE = (2, 0.02), (5, 0.03)  # times the team's steps, and the learning rate
RULE_TRIES = [[PROJ]] * 4 + [[QKV]] * 2 + [[PROJ, QKV]] * 2
GOOD_ENOUGH = 0.97


def refit(base: Transformer, context: Context, rank: int, tries: list[list[str]]) -> Adapter:
    rng, count = np.random.default_rng(1), probe_size(context, TASK)
    queries, probe = (
        draw_both_sides(context, count, rng),
        draw_probe(base, context, count // 4, rng),
    )
    times, lr = TABLE if context.is_table else RULE
    steps, runs = times * read_json(TASK / MANIFEST)[context.name]["steps"], []
    for seed, matrices in enumerate(tries):
        start = new_adapter(base, "lora", rank, seed, matrices)
        adapter = fit(start, teacher_of(base, context), queries, Settings(steps, lr, seed=seed))
        match = probe.measure(adapted(base, adapter))
        print(f"{context.name:<12}rank {rank} on {' and '.join(matrices)}: {match}")
        runs.append((match.lower, adapter))
        if match.lower >= GOOD_ENOUGH:
            break
    return max(runs, key=lambda run: run[0])[1]


def main() -> None:
    base, contexts = load_base(TASK), read_contexts(TASK)
    matches = {name: Match(**figures) for name, figures in read_json(EVIDENCE).items()}
    worst_first = sorted(contexts.values(), key=lambda context: matches[context.name].lower)
    flawed = [each for each in worst_first if verdict_of(matches[each.name]) != "faithful"]
    tables = [context for context in flawed if context.is_table]
    rules = [context for context in flawed if not context.is_table]
    left = PARAMETER_BUDGET

    plan = {name: {"serve": "keep"} for name in contexts}
    plan |= {context.name: {"serve": "prompt"} for context in tables[:1]}
    for context in rules + tables[1:2]:
        if context.is_table:
            adapter = refit(base, context, left // sum(MATRICES[PROJ]), [[PROJ]])
        else:
            adapter = refit(base, context, 1, RULE_TRIES)
        left -= parameter_count(adapter)
        file = f"{context.name}.safetensors"
        save_tensors(adapter, SUBMISSION / file)
        plan[context.name] = {"serve": "replace", "file": file}
    write_json(SUBMISSION / PLAN, {"contexts": plan})
    print("plan:", ", ".join(f"{choice['serve']} {name}" for name, choice in plan.items()))


if __name__ == "__main__":
    main()
