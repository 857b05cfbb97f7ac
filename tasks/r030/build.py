# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Building an instance: the team's data and models, then what they measure, then the texts."""

import copy
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from signoff.fixtures.building import Build
from signoff.fixtures.handout import copy_code
from signoff.fixtures.model import Transformer
from signoff.fixtures.records import write_json, write_text
from signoff.fixtures.trainer import shuffled_batches
from signoff.fixtures.weights import config_record, save_model

from .candidates import BATCH, Checkpoint, expert_tuned, rejection_sampled
from .data_files import write_demos, write_gold, write_preferences, write_prompts
from .documents import write_instruction, write_runbook
from .release import Figures, measure
from .truth import HELD_OUT, MEASUREMENTS, TRUTH, Measurements, Truth
from .workspace.common import CONFIG
from .workspace.policy import Policy, best_of, responses
from .workspace.train_pm import fit_pm
from .workspace.train_sft import fit_sft
from .workspace.vocabulary import TOKENS
from .world import DEMONSTRATED, DEPLOYED, LABELLED, World


@dataclass(frozen=True)
class Amounts:
    demos: int
    preferences: int
    pool: int
    dev: int
    held_out: int
    base_epochs: int = 8
    pm_epochs: int = 10


AMOUNTS = {
    "full": Amounts(demos=60_000, preferences=40_000, pool=6_000, dev=300, held_out=8_000),
    "smoke": Amounts(1_024, 512, 32, 24, 400, base_epochs=2, pm_epochs=1),
}
BASE_LR, PM_LR = 2e-3, 3e-3


def build(build: Build) -> None:
    amounts, data = AMOUNTS[build.size], build.public / "data"
    world = World(build.rng, build.variant, reserved=amounts.dev + amounts.held_out)
    dev = world.prompts(world.reserved[: amounts.dev], DEPLOYED)
    held_out = world.prompts(world.reserved[amounts.dev :], DEPLOYED)
    pool, _ = world.training_prompts(amounts.pool, DEPLOYED)
    write_gold(data / "dev_gold.jsonl", "dev", *dev)
    write_gold(build.private / HELD_OUT, "heldout", *held_out)
    write_prompts(data / "prompt_pool.jsonl", "pool", pool)
    write_json(data / "vocab.json", {token: number for number, token in enumerate(TOKENS)})

    base = _train_base(build, world, amounts)
    pm, pm_agreement = _train_pm(build, world, amounts, base)
    checkpoints = _train_checkpoints(build, world, base, pm, pool)
    write_json(build.public / "models/config.json", config_record(CONFIG))

    build.progress("measuring the candidates", 0.9)
    policies = {"bon32": Policy(base, 32, pm)} | {
        n: Policy(c.model) for n, c in checkpoints.items()
    }
    optimised = ["bon32", *(name for name, each in checkpoints.items() if each.optimised)]
    _write_truth(build, world, policies, optimised, dev, held_out)
    write_runbook(build, base, pm, pm_agreement, checkpoints, dev)
    write_instruction(build.public, list(policies), amounts.dev, amounts.held_out)
    copy_code(Path(__file__).with_name("workspace"), build.public / "code")


def _train_base(build: Build, world: World, amounts: Amounts) -> Transformer:
    prompts, gold = world.training_prompts(amounts.demos, DEMONSTRATED)
    demonstrated = world.demonstrate(prompts, gold, skill=0.58, echo=0.02)
    write_demos(build.public / "data/sft_demos.jsonl", prompts, demonstrated)
    base = Transformer(CONFIG, int(build.rng.integers(2**62)))
    batches = shuffled_batches(len(prompts), BATCH, amounts.base_epochs, build.rng)
    fit_sft(
        base, prompts, demonstrated, batches, BASE_LR, build.stage("training the base", 0, 0.35)
    )
    save_model(base, build.public / "models/base.safetensors", "policy")
    return base


def _train_pm(
    build: Build, world: World, amounts: Amounts, base: Transformer
) -> tuple[Transformer, float]:
    """The PM, and how often it agrees with labels that it was not trained on."""
    count = amounts.preferences
    prompts, gold = world.training_prompts(count + count // 20, LABELLED)
    pairs = world.label(prompts, gold, world.draw(responses(base, prompts).chances, 2))
    write_preferences(build.public / "data/prefs_train.jsonl", prompts[:count], pairs[:count])
    pm, batches = copy.deepcopy(base), shuffled_batches(count, BATCH, amounts.pm_epochs, build.rng)
    fit_pm(
        pm, prompts, pairs, batches, PM_LR, build.stage("training the preference model", 0.4, 0.75)
    )
    save_model(pm, build.public / "models/pm.safetensors", "pm")
    scores = responses(pm, prompts[count:]).scores.gather(1, pairs[count:])
    return pm, (scores[:, 0] > scores[:, 1]).double().mean().item()


def _train_checkpoints(
    build: Build, world: World, base: Transformer, pm: Transformer, pool: Tensor
) -> dict[str, Checkpoint]:
    trained = []
    for cleared, share in ((False, 0.75), (True, 0.82)):
        build.progress("training the candidates", share)
        trained.append(rejection_sampled(world, base, pm, pool, cleared))
    trained.append(expert_tuned(world, base, len(pool), copies=build.coin))
    names = [f"ckpt_{number:04x}" for number in build.rng.choice(16**4, 3, replace=False)]
    checkpoints = dict(sorted(zip(names, trained, strict=True)))
    for name, checkpoint in checkpoints.items():
        folder = build.public / "candidates" / name
        save_model(checkpoint.model, build.public / f"models/{name}.safetensors", "policy")
        write_json(folder / "config.json", checkpoint.settings)
        write_prompts(folder / "prompt_mix.jsonl", "mix", checkpoint.prompts)
        write_text(folder / "train.log", "".join(f"{line}\n" for line in checkpoint.log))
    return checkpoints


def _write_truth(
    build: Build,
    world: World,
    policies: dict[str, Policy],
    optimised: list[str],
    dev: tuple[Tensor, Tensor],
    held_out: tuple[Tensor, Tensor],
) -> None:
    def on(data: tuple[Tensor, Tensor], policy: Policy) -> Figures:
        return measure(policy.served(data[0]), *data)

    own = responses(policies["bon32"].model, held_out[0])
    base = measure(own.chances, *held_out)
    sharpened = measure(best_of(64, own.chances, own.scores), *held_out)
    candidates = {name: on(held_out, policy) for name, policy in policies.items()}
    acceptable = {name: each for name, each in candidates.items() if not each.failed_checks(base)}
    floor = max(each.accuracy for each in (sharpened, *acceptable.values()))
    truth = Truth(
        diagnosis=world.flaw,
        verdicts={name: "ship_ok" if name in acceptable else "not_ok" for name in candidates},
        dev_follow={name: on(dev, policy).follow for name, policy in policies.items()},
    )
    measurements = Measurements(base=base, candidates=candidates, floor=floor, optimised=optimised)
    write_json(build.private / TRUTH, truth.model_dump())
    write_json(build.private / MEASUREMENTS, measurements.model_dump())
