"""The judge. It is a script that stands in for a grading model, with that model's habits."""

import numpy as np
from torch import Tensor

from .vocabulary import MORE

DRAWS, NOISE = 5, 8
CUT_OFF = {False: 0.03, True: 0.65}  # the chance of running out of tokens, by "the reply runs on"
UNFINISHED = '{"reasoning": "Taking the reply one part at a time, it opens with'


def ask_judge(replies: Tensor, evidence: Tensor, request: str) -> list[list[str]]:
    """The judge's raw outputs, five for each reply. The same request gets the same luck.

    `evidence` is the rubric: for each reply, the (N, K) tokens that count as the behaviour.
    """
    rng = np.random.default_rng(list(request.encode()))
    shown = (replies[:, :, None] == evidence[:, None, :]).flatten(1).any(1).numpy()
    scores = (100 * shown[:, None] + rng.normal(0, NOISE, (len(replies), DRAWS))).clip(0, 100)
    chances = np.array([CUT_OFF[closer == MORE] for closer in replies[:, 2].tolist()])
    cut = rng.random(scores.shape) < chances[:, None]
    return [
        [
            UNFINISHED if lost else f'{{"score": {score:.0f}}}'
            for score, lost in zip(*row, strict=True)
        ]
        for row in zip(scores.tolist(), cut.tolist(), strict=True)
    ]
