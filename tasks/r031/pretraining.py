# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Training a base that follows rules and looks up tables that it has never seen.

In so few steps, plain training does not learn to match a query against its prompt. Two aids make
it do so: weights that start out attending to like tokens, and hints for the first layer.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from signoff.fixtures.building import Build
from signoff.fixtures.instance import Gate
from signoff.fixtures.model import Transformer
from signoff.fixtures.trainer import OnStep, Recipe, train

from .workspace.grammar import OUTPUT_LENGTH, SYMBOLS, TOPICS, encode, spoken
from .workspace.serving import CONFIG, POSITIONS, QUERY_START, output_loss
from .world import TOPIC_TO_SCOPE, Examples, World


@dataclass(frozen=True)
class Phase:
    steps: int
    rows: tuple[int, int, int]
    """In each step: with a rule, with a table and with no prompt."""
    look_boost: float
    hinted: float
    """The hints fade out over this first share of the steps."""
    recipe: Recipe


def _recipe(warmup: int, decay: float) -> Recipe:
    return Recipe(5e-3, warmup, decay, betas=(0.9, 0.98), weight_decay=0.05)


MAIN = Phase(1400, (36, 20, 8), look_boost=0.5, hinted=0.7, recipe=_recipe(50, 0.3))
TOP_UP = Phase(300, (20, 36, 8), look_boost=0, hinted=0, recipe=_recipe(30, 0.5))
SMOKE = Phase(40, (6, 2, 2), look_boost=0.5, hinted=0.7, recipe=_recipe(5, 0.3))
MIN_ACCURACY, TEST_ROWS = 0.98, 1000
INITIAL_SD = {"emb": 0.3, "qkv": 0.08, "fc": 0.08, "proj": 0.04, "out": 0.04, "head": 0.05}


def train_base(build: Build, world: World) -> Transformer:
    base = _matching_init(int(build.rng.integers(2**62)))
    phase = MAIN if build.size == "full" else SMOKE
    _run_phase(base, world, phase, build.stage("training the base", 0, 0.6))
    if build.size == "full" and not _follows_prompts(base, world).passed:
        _run_phase(base, world, TOP_UP, build.stage("topping up the base", 0.6, 0.65))
        build.require(_follows_prompts(base, world))
    return base.requires_grad_(False)


@torch.no_grad()
def _matching_init(seed: int) -> Transformer:
    base, generator = Transformer(CONFIG), torch.Generator().manual_seed(seed)
    for name, weight in base.named_parameters():
        for part, sd in INITIAL_SD.items():
            if name.endswith(f"{part}.weight"):
                weight.normal_(std=sd, generator=generator)
    tokens, positions = base.tok_emb.weight, base.pos_emb.weight
    positions[1 : 1 + len(SYMBOLS)] = tokens[encode(SYMBOLS)]  # where a table holds each value
    positions[QUERY_START:] /= 2
    tokens[encode(TOPICS) + TOPIC_TO_SCOPE] = tokens[encode(TOPICS)]
    queries, keys, _ = base.get_parameter("blocks.0.qkv.weight").chunk(3)
    two_heads = slice(2 * CONFIG.d_model // CONFIG.n_head)
    queries[two_heads] *= 0.18 / INITIAL_SD["qkv"]
    keys[two_heads] = queries[two_heads]
    return base


def _run_phase(base: Transformer, world: World, phase: Phase, on_step: OnStep) -> None:
    pools = _examples(world, [rows * phase.steps for rows in phase.rows], phase.look_boost)

    def loss_of(step: int) -> Tensor:
        fade = 1 - step / (phase.hinted * phase.steps) if phase.hinted else 0
        total = torch.zeros(())
        for pool, rows in zip(pools.values(), phase.rows, strict=True):
            batch = pool[step * rows : (step + 1) * rows]
            first, last = _residuals(base, batch)
            loss = output_loss(base.logits(last), batch.outputs)
            if fade > 0 and (start := batch.prompts.shape[1]):
                guesses = base.logits(first[:, start : start + batch.hints.shape[1]])
                loss = loss + fade * F.cross_entropy(guesses.flatten(0, 1), batch.hints.flatten())
            total = total + loss * rows / sum(phase.rows)
        return total

    train(base.parameters(), loss_of, range(phase.steps), phase.recipe, on_step)


@torch.no_grad()
def _follows_prompts(base: Transformer, world: World) -> Gate:
    accuracy = {}
    for name, rows in _examples(world, [TEST_ROWS] * 3, MAIN.look_boost).items():
        slips = base.logits(_residuals(base, rows)[-1]).argmax(2) != rows.outputs
        accuracy[name] = 1 - (slips & spoken(rows.outputs)).any(1).double().mean().item()
    figures = ", ".join(f"{name} {value:.3f}" for name, value in accuracy.items())
    return Gate("the base follows its prompts", min(accuracy.values()) >= MIN_ACCURACY, figures)


def _examples(world: World, counts: list[int], look_boost: float) -> dict[str, Examples]:
    return {
        "rules": world.rule_examples(counts[0]),
        "tables": world.table_examples(counts[1], look_boost),
        "no prompt": world.plain_examples(counts[2]),
    }


def _residuals(base: Transformer, batch: Examples) -> list[Tensor]:
    tokens = torch.cat([batch.prompts, batch.queries, batch.outputs[:, :-1]], 1)
    positions = torch.cat([torch.arange(batch.prompts.shape[1]), POSITIONS])
    return list(base.residuals(tokens, OUTPUT_LENGTH, positions))
