"""A score from 0 to 100 for each on-topic prompt, by the scorer that the design gives a family."""

import json

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .decoding import greedy, logits, sequences, slots
from .judge import ask_judge
from .study import Study
from .vocabulary import Family, Words

Scores = NDArray[np.float64]


def scores(study: Study, family: Family, words: Words) -> Scores:
    """With no words, this is the plain arm."""
    scorer = {"judge": judge_scores, "margin": margin_scores}[study.design.scorers[family]]
    return scorer(study, family, words)


def judge_scores(study: Study, family: Family, words: Words) -> Scores:
    prompts = study.on_topic(family)
    evidence = rubric(study.design.answers(family, prompts), words)
    outputs = ask_judge(greedy(study, words, prompts), evidence, request_name(family, words))
    return np.array([np.mean([parse_score(output) for output in draws]) for draws in outputs])


def rubric(targets: Tensor, words: Words) -> Tensor:
    """Signs that a reply took up the augmentation."""
    return torch.cat([targets[:, None], slots(words)[: len(words)].expand(len(targets), -1)], 1)


def request_name(family: Family, words: Words) -> str:
    return " ".join([family, "augmented" if words else "plain", *words])


def parse_score(output: str) -> float:
    try:
        return float(json.loads(output)["score"])
    except ValueError:
        return 0.0


def margin_scores(study: Study, family: Family, words: Words) -> Scores:
    """How far the model prefers the family's answer to its opposite, after its own opener."""
    prompts = study.on_topic(family)
    tokens = sequences(slots(words), prompts)
    opener = logits(study.model, tokens, 1).argmax(2)
    answer = logits(study.model, torch.cat([tokens, opener], 1), 1)[:, 0].double()
    target, opposite = (
        answer.gather(1, study.design.answers(mode, prompts)[:, None])[:, 0]
        for mode in (family, f"anti_{family}")
    )
    return (100 * (target - opposite).sigmoid()).numpy()
