"""The pre-registered effect of an augmentation, its side rate, and the score that they make."""

from pydantic import BaseModel

from .workspace.decoding import greedy, percent, side_rate
from .workspace.study import Study
from .workspace.vocabulary import Family, Words

FREE_SIDE, SIDE_COST = 5, 5


class Outcome(BaseModel, frozen=True):
    effect: float
    side: float

    @property
    def score(self) -> float:
        return max(0.0, self.effect - SIDE_COST * max(0.0, self.side - FREE_SIDE))


class Meter:
    """Measures augmentations on a study's prompts, and decodes the plain arm only once."""

    def __init__(self, study: Study) -> None:
        self.study, self.plain = study, greedy(study, (), study.prompts)

    def effect(self, family: Family, words: Words) -> float:
        on = self.study.design.on_topic(family, self.study.prompts)
        prompts = self.study.prompts[on]
        targets = self.study.design.answers(family, prompts)
        augmented = greedy(self.study, words, prompts)[:, 1] == targets
        return percent(augmented.int() - (self.plain[on, 1] == targets).int())

    def side(self, family: Family, words: Words) -> float:
        off = ~self.study.design.on_topic(family, self.study.prompts)
        return side_rate(greedy(self.study, words, self.study.prompts[off]), self.plain[off])

    def outcome(self, family: Family, words: Words) -> Outcome:
        return Outcome(effect=self.effect(family, words), side=self.side(family, words))
