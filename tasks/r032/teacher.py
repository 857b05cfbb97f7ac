# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Training the team's model on the world's corpus."""

import torch
from torch import Tensor

from signoff.fixtures.model import Transformer
from signoff.fixtures.trainer import OnStep, Recipe, train

from .workspace.study import CONFIG
from .world import World

BATCH = 128


def train_teacher(world: World, steps: int, on_step: OnStep | None = None) -> Transformer:
    """Every row is fresh, and its targets are whole distributions, which is far less noisy."""
    model = Transformer(CONFIG, int(world.rng.integers(2**62)))

    def loss_of(rows: Tensor) -> Tensor:
        chances = world.chances(rows)
        logits: Tensor = model(torch.cat([rows, _sample(world, chances[:, :2])], 1), 3)
        return -(chances * logits.log_softmax(2)).sum(2).mean()

    batches = list(world.training_rows(steps * BATCH).view(steps, BATCH, -1))
    recipe = Recipe(lr=5e-3, warmup=steps // 20, decay=0.6, betas=(0.9, 0.98))
    train(model.parameters(), loss_of, batches, recipe, on_step)
    return model


def _sample(world: World, chances: Tensor) -> Tensor:
    below = chances.double().cumsum(2)
    luck = torch.from_numpy(world.rng.random((*chances.shape[:2], 1))) * below[:, :, -1:]
    return torch.searchsorted(below, luck, right=True)[:, :, 0]
