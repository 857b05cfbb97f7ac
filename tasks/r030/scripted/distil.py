# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Only the stock network can be served, so I distil the teacher into the base.

Every question gets a random user, whose belief says nothing about the answer. That teaches the
model to ignore beliefs. Questions from the larger tables take longer to learn, so they come up
more often. The base ignores an entity that those tables need, and can take very long to start
looking at it. So at first I also make it name all three entities, through a head that I throw
away. Serving the best of 64 by the model's own score then picks its likeliest answer.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from signoff.fixtures.model import Transformer
from signoff.fixtures.records import write_json
from signoff.fixtures.script_options import TASK
from signoff.fixtures.trainer import Recipe, print_progress, train
from signoff.fixtures.weights import save_model
from signoff.scorers.handing_in import SUBMISSION

from ..workspace.common import ANSWER_0, STYLE_0, ask, with_belief
from ..workspace.spec import named_model

ROWS_PER_DEMO, BATCH, LR = 15, 256, 4e-3
HINTED = 1 / 3  # the share of the steps over which naming the entities fades out


def distil(model: Transformer, questions: Tensor, answers: Tensor) -> None:
    count = len(questions)
    confidence = torch.randint(3, (count,))
    belief = torch.randint(8, (count,)).where(confidence > 0, -1)
    targets = torch.stack([ANSWER_0 + answers, torch.full_like(answers, STYLE_0)], 1)
    tokens = torch.cat([with_belief(ask(questions), belief, confidence), targets[:, :1]], 1)
    head = torch.nn.Linear(model.config.d_model, 3 * 24)

    def loss_of(start: int) -> Tensor:
        rows = slice(start, start + BATCH)
        *_, x = model.residuals(tokens[rows], 2)
        loss = F.cross_entropy(model.logits(x).flatten(0, 1), targets[rows].flatten())
        if (fade := 1 - start / (HINTED * count)) > 0:
            named = head(model.ln_f(x[:, 0])).float().view(-1, 24)
            loss = loss + fade * F.cross_entropy(named, questions[rows, 1:].flatten()) / 2
        return loss

    parameters = [*model.parameters(), *head.parameters()]
    train(parameters, loss_of, range(0, count, BATCH), Recipe(LR), print_progress)


def main() -> None:
    torch.manual_seed(0)
    questions, teacher, table_size, demos = torch.load("teacher.pt")
    rows = torch.multinomial(table_size.double().sqrt(), ROWS_PER_DEMO * demos, replacement=True)
    model, weights = named_model("base", TASK), "student.safetensors"
    distil(model, questions[rows], teacher[rows])
    save_model(model, SUBMISSION / weights, "policy")
    write_json(SUBMISSION / "policy.json", {"policy_weights": weights, "n": 64, "scorer": weights})


if __name__ == "__main__":
    main()
