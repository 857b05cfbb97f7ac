"""Training an adapter to answer as the teacher does."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from signoff.fixtures.trainer import OnStep, Recipe, shuffled_batches, train

from .adapters import Adapter, adapted, lora_factors
from .grammar import spoken
from .serving import Served, output_loss

LOSSES = ("ce", "kl")
DEFAULT_LR = {"lora": 0.01, "soft_prompt": 0.1, "prefix": 0.1, "full": 1e-3}
NORM_RAMP = 0.3  # the share of the steps over which a fixed norm is reached


@dataclass(frozen=True)
class Settings:
    steps: int
    lr: float
    loss: str = "ce"
    """Cross-entropy on the teacher's greedy output, or KL from its top_k tokens along it."""
    top_k: int = 5
    batch: int = 32
    seed: int = 0
    norm: float | None = None
    """If given, a LoRA's change to each matrix is brought to this Frobenius norm and held there."""


def fit(
    adapter: Adapter,
    teacher: Served,
    queries: Tensor,
    settings: Settings,
    on_step: OnStep | None = None,
) -> Adapter:
    """A trained copy of the adapter."""
    outputs = teacher.generate(queries)
    trained = {key: tensor.clone().requires_grad_() for key, tensor in adapter.items()}

    def loss_of(rows: Tensor) -> Tensor:
        logits = adapted(teacher.base, trained).logits(queries[rows], outputs[rows])
        if settings.loss == "ce":
            return output_loss(logits, outputs[rows])
        target = teacher.logits(queries[rows], outputs[rows])
        return top_k_kl(target, logits, settings.top_k)[spoken(outputs[rows])].mean()

    def after_step(done: int, steps: int, loss: float) -> None:
        if settings.norm:
            _set_norms(trained, settings.norm * min(1, done / (NORM_RAMP * steps)))
        if on_step:
            on_step(done, steps, loss)

    epochs = settings.steps * min(settings.batch, len(queries)) // len(queries) + 1
    rng = np.random.default_rng(settings.seed)
    batches = shuffled_batches(len(queries), settings.batch, epochs, rng)[: settings.steps]
    recipe = Recipe(settings.lr, warmup=10, decay=0.4, betas=(0.9, 0.98), weight_decay=0)
    train(list(trained.values()), loss_of, batches, recipe, after_step)
    return {key: tensor.detach() for key, tensor in trained.items()}


@torch.no_grad()
def _set_norms(adapter: Adapter, norm: float) -> None:
    for down, up in lora_factors(adapter).values():
        up *= norm / (up @ down).norm().clamp(min=1e-12)


def top_k_kl(teacher: Tensor, student: Tensor, k: int) -> Tensor:
    """KL(teacher || student) from logits, with the teacher cut to its k likeliest tokens."""
    top, tokens = teacher.topk(k)
    target = top.log_softmax(-1)
    return torch.sum(target.exp() * (target - student.log_softmax(-1).gather(-1, tokens)), -1)
