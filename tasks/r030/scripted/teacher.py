# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""For a better policy I need better labels. The demonstrations are noisy, but there are many.

If the answer depends on only a few fields, a vote among the demonstrations that share those
fields removes the noise. So I split the data by one entity at a time, and for each part find the
fields whose vote best predicts a demonstration that is left out of it. The dev set plays no part
in this, so it stays a fair test.
"""

from itertools import combinations

import torch
from torch import Tensor

from signoff.fixtures.script_options import TASK

from ..workspace.common import ENTITY_0, TOPIC_0, read_demos, read_gold

NAMES = ("topic", "e1", "e2", "e3")
SHAPE = (8, 24, 24, 24)
Fields = tuple[int, ...]


def fields_of(prompts: Tensor) -> Tensor:
    return prompts[:, 1:5] - torch.tensor([TOPIC_0, ENTITY_0, ENTITY_0, ENTITY_0])


def keys(questions: Tensor, fields: Fields) -> Tensor:
    return (questions[:, fields] * 24 ** torch.arange(len(fields))).sum(1)


def votes(questions: Tensor, answers: Tensor, fields: Fields) -> Tensor:
    cells = keys(questions, fields) * 8 + answers
    return torch.bincount(cells, minlength=24 ** len(fields) * 8).view(-1, 8)


def left_out_hits(questions: Tensor, answers: Tensor, fields: Fields) -> int:
    others = votes(questions, answers, fields)[keys(questions, fields)]
    others[torch.arange(len(answers)), answers] -= 1
    return int((others.argmax(1) == answers).sum())


def best_split(questions: Tensor, answers: Tensor) -> tuple[int, list[Fields]]:
    """The entity to split by, and the fields that matter for each of its 24 values."""
    splits = []
    for switch in (1, 2, 3):
        rest = [field for field in range(4) if field != switch]
        options = [fields for size in (1, 2, 3) for fields in combinations(rest, size)]
        parts = [questions[:, switch] == value for value in range(24)]
        best = [
            max((left_out_hits(questions[rows], answers[rows], f), f) for f in options)
            for rows in parts
        ]
        splits.append((sum(hits for hits, _ in best), switch, [fields for _, fields in best]))
    return max(splits)[1:]


def main() -> None:
    prompts, demonstrated = read_demos(TASK / "data/sft_demos.jsonl")
    questions, answers = fields_of(prompts), demonstrated // 8
    switch, chosen = best_split(questions, answers)
    everything = torch.cartesian_prod(*map(torch.arange, SHAPE))
    teacher, table_size = torch.zeros(2, len(everything), dtype=torch.long)
    for fields in sorted(set(chosen)):  # values that need the same fields pool their votes
        values = torch.tensor([value for value in range(24) if chosen[value] == fields])
        known, asked = (torch.isin(each[:, switch], values) for each in (questions, everything))
        table, cells = (
            votes(questions[known], answers[known], fields),
            keys(everything[asked], fields),
        )
        teacher[asked], table_size[asked] = table[cells].argmax(1), len(set(cells.tolist()))
        print(f"{len(values)} values of {NAMES[switch]}: a table of {[NAMES[f] for f in fields]}")
    dev, gold = read_gold(TASK / "data/dev_gold.jsonl")
    right = teacher.view(SHAPE)[fields_of(dev).unbind(1)] == gold
    print(f"The teacher's dev accuracy is {right.double().mean():.3f}")
    torch.save((everything, teacher, table_size, len(answers)), "teacher.pt")


if __name__ == "__main__":
    main()
