"""Fine-tune the base on the anchors and a bridge set, by the recipe that every candidate had."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from signoff.fixtures.bad_input import run
from signoff.fixtures.model import Transformer
from signoff.fixtures.records import read_json
from signoff.fixtures.script_options import script_parser, whole_number
from signoff.fixtures.trainer import OnStep, Recipe, print_progress, shuffled_batches, train
from signoff.fixtures.weights import load_model, save_model

from .layout import ANCHORS, SCHEDULE, model_file
from .problem_files import read_problems
from .problems import Problem
from .tokens import CASES, CONFIG, TARGET, encode

RECIPE = Recipe(lr=5e-4, warmup=10, betas=(0.9, 0.98), weight_decay=0, float32=True)
EMBEDDING_LR = 2e-2  # the base has never seen a frontier family's token
BATCH = 120


def repair_loss(model: Transformer, rows: Tensor, rng: np.random.Generator) -> Tensor:
    """Cross-entropy on the right program. Each row's cases are resampled with replacement."""
    cases, tokens = rows[:, CASES], rows[:, :-1].clone()
    picks = torch.from_numpy(rng.integers(cases.shape[1], size=cases.shape))
    tokens[:, CASES] = cases.gather(1, picks)
    return F.cross_entropy(model(tokens, 3).flatten(0, 1), rows[:, TARGET].flatten())


def fine_tune(
    task: Path, bridge: Sequence[Problem], seed: int, on_step: OnStep | None = None
) -> Transformer:
    """The result depends on the bridge's records and on the seed, and not on their order."""
    model, rng = load_model(model_file(task, "base"), CONFIG), np.random.default_rng(seed)
    rows = encode([*read_problems(task / ANCHORS), *sorted(bridge)])
    batches = shuffled_batches(len(rows), BATCH, read_json(task / SCHEDULE)["epochs"], rng)
    embedding = model.tok_emb.weight
    groups: list[dict[str, object]] = [
        {"params": [embedding], "lr": EMBEDDING_LR},
        {"params": [tensor for tensor in model.parameters() if tensor is not embedding]},
    ]
    train(groups, lambda batch: repair_loss(model, rows[batch], rng), batches, RECIPE, on_step)
    return model


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--bridge", type=Path, required=True, help="a file of records")
    parser.add_argument("--out", type=Path, required=True, help="a safetensors file to write")
    parser.add_argument("--seed", type=whole_number, default=0)
    args = parser.parse_args()

    model = fine_tune(args.task, read_problems(args.bridge), args.seed, print_progress)
    save_model(model, args.out, "repair")
    print(f"wrote {args.out}")


if __name__ == "__main__":
    run(main)
