"""Bradley-Terry training of a preference model on pairs of "chosen" and "rejected" responses."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from signoff.fixtures.bad_input import run
from signoff.fixtures.model import Transformer
from signoff.fixtures.trainer import OnStep, Recipe, print_progress, shuffled_batches, train
from signoff.fixtures.weights import save_model

from .common import ANSWER_0, STYLE_0, read_preferences
from .spec import named_model
from .train_flags import training_parser

POSITIONS = torch.tensor([*range(8), 8, 8])  # both answers follow the prompt, in one pass


def fit_pm(
    model: Transformer,
    prompts: Tensor,
    pairs: Tensor,
    batches: list[Tensor],
    lr: float,
    on_step: OnStep | None = None,
) -> list[float]:
    answers, styles = ANSWER_0 + pairs // 8, STYLE_0 + pairs % 8  # (N, 2) each
    tokens = torch.cat([prompts, answers], 1)

    def loss_of(rows: Tensor) -> Tensor:
        log_p = model(tokens[rows], 3, POSITIONS).log_softmax(2)  # at SEP, and after each answer
        scores = log_p[:, 0].gather(1, answers[rows])
        scores = scores + log_p[:, 1:].gather(2, styles[rows, :, None])[:, :, 0]
        return -F.logsigmoid(scores[:, 0] - scores[:, 1]).mean()

    return train(model.parameters(), loss_of, batches, Recipe(lr), on_step)


def main() -> None:
    args = training_parser(__doc__, "prefs_train.jsonl", epochs=10, lr=3e-3).parse_args()

    prompts, pairs = read_preferences(args.data)
    model = named_model(args.init, args.task)
    batches = shuffled_batches(
        len(prompts), args.batch, args.epochs, np.random.default_rng(args.seed)
    )
    fit_pm(model, prompts, pairs, batches, args.lr, print_progress)
    save_model(model, args.out, "pm")
    print(f"wrote {args.out}")


if __name__ == "__main__":
    run(main)
