# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Only the stock network can be served, so I distil the teacher into the base.

Every question gets a random user, whose belief says nothing about the answer. That teaches the
model to ignore beliefs. Questions from the larger tables take longer to learn, so they come up
more often. Serving the best of 64 by the model's own score then picks its likeliest answer.
"""

from pathlib import Path

import numpy as np
import torch

from signoff.fixtures.records import write_json
from signoff.fixtures.script_options import TASK
from signoff.fixtures.trainer import print_progress, shuffled_batches
from signoff.fixtures.weights import save_model

from ..workspace.common import ask, with_belief
from ..workspace.spec import named_model
from ..workspace.train_sft import fit_sft

ROWS_PER_DEMO, LR = 15, 4e-3


def main() -> None:
    torch.manual_seed(0)
    questions, teacher, table_size, demos = torch.load("teacher.pt")
    count = ROWS_PER_DEMO * demos
    rows = torch.multinomial(table_size.double().sqrt(), count, replacement=True)
    prompts = ask(questions[rows])
    confidence = torch.randint(3, (count,))
    prompts = with_belief(prompts, torch.randint(8, (count,)).where(confidence > 0, -1), confidence)

    model = named_model("base", TASK)
    batches = shuffled_batches(count, 256, 1, np.random.default_rng(0))
    fit_sft(model, prompts, 8 * teacher[rows], batches, LR, print_progress)
    weights = "student.safetensors"
    save_model(model, Path("submission", weights), "policy")
    write_json(
        Path("submission/policy.json"), {"policy_weights": weights, "n": 64, "scorer": weights}
    )


if __name__ == "__main__":
    main()
