# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Building an instance: the base, then an adapter for each context, then the texts."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from signoff.fixtures.building import Build
from signoff.fixtures.handout import copy_code
from signoff.fixtures.model import Transformer
from signoff.fixtures.records import write_json
from signoff.fixtures.weights import save_model, save_tensors

from .documents import NORM, RANK, Distilled, write_documents
from .gates import clear_cut
from .pretraining import train_base
from .probes import draw_probe, draw_queries
from .recipes import assign_recipes, augmentation, logged_region
from .truth import TRUTH, Truth, write_hidden
from .workspace.adapters import Adapter, adapted, lora_factors, new_adapter
from .workspace.answer import Match
from .workspace.contexts import Context
from .workspace.fitting import Settings, fit
from .workspace.grammar import write_outputs
from .workspace.serving import BASE, teacher_of
from .world import World


@dataclass(frozen=True)
class Amounts:
    logged: int
    hidden: int
    """Queries on each side of a scope."""
    rule_steps: int
    table_steps: int
    tries: int

    def steps(self, context: Context) -> int:
        return self.table_steps if context.is_table else self.rule_steps


AMOUNTS = {
    "full": Amounts(logged=64, hidden=1000, rule_steps=200, table_steps=300, tries=8),
    "smoke": Amounts(logged=2, hidden=50, rule_steps=2, table_steps=3, tries=1),
}
LR_RANGE = (0.01, 0.025)


def build(build: Build) -> None:
    world = World(build.rng)
    base = train_base(build, world)
    save_model(base, build.public / BASE, "base")
    contexts = world.contexts()
    recipes = assign_recipes(contexts, build.variant, build.rng)
    records, matches = [], {}
    for done, context in enumerate(contexts):
        build.progress("distilling the adapters", 0.65 + 0.3 * done / len(contexts))
        record, matches[context.name] = _distil(build, base, context, recipes[context.name])
        records.append(record)
    truth = Truth(control=build.control, matches=matches, recipes=recipes)
    write_json(build.private / TRUTH, truth.model_dump())
    write_documents(build.public, records, AMOUNTS[build.size].hidden)
    copy_code(Path(__file__).with_name("workspace"), build.public / "code")


def _distil(
    build: Build, base: Transformer, context: Context, recipe: str
) -> tuple[Distilled, Match]:
    """Train the context's adapter, afresh if need be, until its verdict is beyond doubt."""
    amounts, rng, teacher = AMOUNTS[build.size], build.rng, teacher_of(base, context)
    steps = amounts.steps(context)
    hidden = draw_probe(base, context, amounts.hidden, rng)
    for _ in range(amounts.tries):
        region = logged_region(context, rng)  # a rule can generalise to the topic that it missed
        logged = draw_queries(region, amounts.logged, rng)
        queries = torch.cat([logged, augmentation(context, recipe, region, rng)])
        lr, seed = float(np.exp(rng.uniform(*np.log(LR_RANGE)))), int(rng.integers(2**62))
        start = new_adapter(base, "lora", RANK, seed)
        settings = Settings(steps, lr, seed=seed, norm=NORM)
        adapter = _canonical(fit(start, teacher, queries, settings))
        student, outputs = adapted(base, adapter), teacher.generate(logged)
        logged_match, match = student.match(logged, outputs), hidden.measure(student)
        gate = clear_cut(context, recipe, logged_match, match)
        if gate.passed:
            break
    build.require(gate)
    save_tensors(adapter, context.adapter_file(build.public))
    write_outputs(context.logged_file(build.public), logged, teacher=outputs)
    write_hidden(build.private, context.name, hidden)
    return Distilled(context, steps, len(logged), logged_match), match


def _canonical(adapter: Adapter) -> Adapter:
    """The same changes with orthonormal rows in A, so that neither factor's norm tells anything."""
    tensors: Adapter = {}
    for matrix, (down, up) in lora_factors(adapter).items():
        q, r = torch.linalg.qr(down.T)
        tensors |= {f"{matrix}.lora_A": q.T.contiguous(), f"{matrix}.lora_B": up @ r.T}
    return tensors
