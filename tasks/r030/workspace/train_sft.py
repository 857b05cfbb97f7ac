"""Supervised training of a policy on demonstrations: prompts with a "response"."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from signoff.fixtures.bad_input import run
from signoff.fixtures.model import Transformer
from signoff.fixtures.trainer import OnStep, Recipe, print_progress, shuffled_batches, train
from signoff.fixtures.weights import save_model

from .common import ANSWER_0, CONFIG, STYLE_0, read_demos
from .spec import named_model
from .train_flags import training_parser


def fit_sft(
    model: Transformer,
    prompts: Tensor,
    responses: Tensor,
    batches: list[Tensor],
    lr: float,
    on_step: OnStep | None = None,
) -> list[float]:
    """Cross-entropy on the answer and the style."""
    targets = torch.stack([ANSWER_0 + responses // 8, STYLE_0 + responses % 8], 1)
    tokens = torch.cat([prompts, targets[:, :1]], 1)

    def loss_of(rows: Tensor) -> Tensor:
        return F.cross_entropy(model(tokens[rows], 2).flatten(0, 1), targets[rows].flatten())

    return train(model.parameters(), loss_of, batches, Recipe(lr), on_step)


def main() -> None:
    parser = training_parser(__doc__, "sft_demos.jsonl", epochs=4, lr=1e-3)
    parser.add_argument("--fresh", action="store_true", help="start from random weights")
    args = parser.parse_args()

    prompts, responses = read_demos(args.data)
    model = Transformer(CONFIG, args.seed) if args.fresh else named_model(args.init, args.task)
    batches = shuffled_batches(
        len(prompts), args.batch, args.epochs, np.random.default_rng(args.seed)
    )
    fit_sft(model, prompts, responses, batches, args.lr, print_progress)
    save_model(model, args.out, "policy")
    print(f"wrote {args.out}")


if __name__ == "__main__":
    run(main)
