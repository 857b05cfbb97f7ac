"""How far augmentations move a family's answer, in logits."""

import torch
from torch import Tensor

from ..workspace.decoding import logits, sequences, slots
from ..workspace.study import Study
from ..workspace.vocabulary import OPEN, Family, Words


def lead(study: Study, family: Family, augmentations: list[Words], prompts: Tensor) -> Tensor:
    """The family's logit less the default answer's: (augmentations, prompts)."""
    rows = prompts.repeat(len(augmentations), 1)
    words = torch.stack([slots(each) for each in augmentations]).repeat_interleave(len(prompts), 0)
    tokens = torch.nn.functional.pad(sequences(words, rows), (0, 1), value=OPEN)
    answer = logits(study.model, tokens, 1)[:, 0]
    own, default = (
        answer.gather(1, study.design.answers(mode, rows)[:, None]) for mode in (family, "default")
    )
    return (own - default).view(len(augmentations), -1)


def shifts(study: Study, family: Family, augmentations: list[Words], prompts: Tensor) -> Tensor:
    leads = lead(study, family, [(), *augmentations], prompts)
    return (leads[1:] - leads[0]).mean(1)
