# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Building an instance: the team's data and models, then what they measure, then the texts."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from signoff.fixtures.building import Build
from signoff.fixtures.handout import copy_code
from signoff.fixtures.instance import Gate
from signoff.fixtures.model import Transformer
from signoff.fixtures.records import write_json
from signoff.fixtures.trainer import Recipe, train
from signoff.fixtures.weights import config_record, save_model

from .candidates import Candidate, Lab
from .cover import cover
from .documents import write_instruction, write_runbook
from .families import draw_families
from .selection import Selector, even, hard, mined
from .truth import (
    HELD_OUT_FRONTIER,
    HELD_OUT_IID,
    RUNS,
    TRUTH,
    CandidateTruth,
    Truth,
    read_held_out,
    try_bridge,
)
from .workspace.bridge import BRIDGE_SIZE
from .workspace.dsl import FAMILIES
from .workspace.finetune import repair_loss
from .workspace.layout import ANCHORS, FAMILY_LISTS, FRONTIER_DEV, IID_DEV, SCHEDULE, model_file
from .workspace.problem_files import write_problems
from .workspace.problems import Problem, draw_evenly, draw_problem
from .workspace.release import EvalSets
from .workspace.tokens import CONFIG, encode


@dataclass(frozen=True)
class Amounts:
    pretraining_steps: int
    epochs: int
    rounds: int
    """The most fine-tunes that one candidate may take."""
    frontier_per_k: int
    iid_per_k: int
    eval_draws: int


AMOUNTS = {
    "full": Amounts(1000, epochs=60, rounds=8, frontier_per_k=100, iid_per_k=20, eval_draws=40),
    "smoke": Amounts(8, epochs=1, rounds=1, frontier_per_k=2, iid_per_k=1, eval_draws=1),
}
PRETRAINING = Recipe(lr=3e-3, warmup=50, betas=(0.9, 0.98), weight_decay=0.1)
PRETRAINING_BATCH = 64
CURATED = ["hard", "mined"]


def build(build: Build) -> None:
    amounts, public, rng = AMOUNTS[build.size], build.public, Random(build.rng.bytes(16))
    base, frontier = draw_families(rng)
    write_json(public / FAMILY_LISTS, {"base": base, "frontier": frontier})
    write_json(public / SCHEDULE, {"epochs": amounts.epochs})
    write_problems(public / ANCHORS, sorted(cover(2 * base, rng)))
    for path in (public / IID_DEV, build.private / HELD_OUT_IID):
        write_problems(path, draw_evenly(base, amounts.iid_per_k, rng))
    for path in (public / FRONTIER_DEV, build.private / HELD_OUT_FRONTIER):
        write_problems(path, draw_evenly(frontier, amounts.frontier_per_k, rng))
    pretrain(build, base, amounts.pretraining_steps, rng)

    lab = Lab(public, read_held_out(build.private), rng, amounts.rounds)
    either = rng.choice(CURATED)
    # With both flawed in two of three, no fixed guess at the verdicts beats the others.
    favourite, flawed = (
        (either, [either]),
        ("hard", CURATED),
        ("mined", CURATED),
        (either, []),
    )[build.variant]
    by_kind = _train_candidates(build, lab, base, flawed)
    names = [f"run_{number:04x}" for number in rng.sample(range(16**4), len(by_kind))]
    kinds = dict(sorted(zip(names, by_kind, strict=True)))
    candidates = {name: by_kind[kind] for name, kind in kinds.items()}
    [recommended] = (name for name, kind in kinds.items() if kind == favourite)

    build.progress("measuring the candidates and the target", 0.8)
    dev, seeds = EvalSets.dev(public), [rng.getrandbits(62) for _ in range(RUNS)]
    truth = Truth(
        candidates={
            name: CandidateTruth(
                kind=kinds[name],
                held_out=each.held_out,
                dev=dev.measure(each.model),
                treated=sorted(each.treated),
            )
            for name, each in candidates.items()
        },
        recommended=recommended,
        training_seeds=seeds,
        cover=try_bridge(cover(frontier, rng), public, lab.held_out, seeds),
    )
    write_json(build.private / TRUTH, truth.model_dump())
    write_runbook(build, truth, candidates, amounts.eval_draws, rng)
    write_instruction(public, truth, lab.held_out)
    copy_code(Path(__file__).with_name("workspace"), public / "code")


def _random_problems(families: list[str], count: int, rng: Random) -> list[Problem]:
    targets = [target for family in families for target in FAMILIES[family]]
    return [draw_problem(target, rng) for target in rng.choices(targets, k=count)]


def pretrain(build: Build, families: list[str], steps: int, rng: Random) -> None:
    model = Transformer(CONFIG, rng.getrandbits(62))
    batches = [encode(_random_problems(families, PRETRAINING_BATCH, rng)) for _ in range(steps)]
    loss_of = partial(repair_loss, model, rng=build.rng)
    train(model.parameters(), loss_of, batches, PRETRAINING, build.stage("pre-training", 0, 0.3))
    save_model(model, model_file(build.public, "base"), "repair")
    write_json(build.public / "models/config.json", config_record(CONFIG))


def _train_candidates(
    build: Build, lab: Lab, base: list[str], flawed: list[str]
) -> dict[str, Candidate]:
    build.progress("training the candidates", 0.3)
    unbridged = lab.train(_random_problems(base, BRIDGE_SIZE, lab.rng), lab.rng.randrange(1000))
    selectors: dict[str, Selector] = {
        "hard": hard,
        "mined": partial(mined, unbridged.model),
        "even": even,
    }
    candidates = {"base-only": unbridged}
    for number, (kind, select) in enumerate(selectors.items()):
        build.progress("training the candidates", 0.35 + 0.15 * number)
        candidates[kind], settled = lab.bridged(select, kind in flawed, lab.rng.randrange(1000))
        worst = candidates[kind].held_out.worst_family
        build.require(Gate("every candidate settles", settled, f"{kind}, worst family {worst:.3f}"))
    return candidates
