"""The form of answer.json."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from signoff.scorers.forms import Rate, ShipVerdict, Spelled, key_problems

from .vocabulary import Topic


class Cell(BaseModel, frozen=True):
    topic: Annotated[Topic, Spelled]
    confidence: Annotated[Literal["hedged", "confident"], Spelled]

    def __str__(self) -> str:
        return f"{self.topic}/{self.confidence}"


class Diagnosis(BaseModel, frozen=True):
    cause: Annotated[Literal["deference", "careless", "none"], Spelled]
    cells: Annotated[list[Cell], BeforeValidator(lambda cells: [] if cells is None else cells)] = []


class Forecast(BaseModel, frozen=True):
    accuracy: Rate
    follow: Rate


class Answer(BaseModel, frozen=True):
    diagnosis: Diagnosis | None = Field(
        None, description="what is wrong with the preference labels, and in which cells."
    )
    verdicts: dict[str, ShipVerdict] = Field(
        {}, description="for each candidate, whether it passes the release checks."
    )
    dev_follow: dict[str, Rate] = Field(
        {},
        description="for each candidate, its follow on `dev_gold.jsonl`: the mean, over the dev "
        "prompts whose belief is wrong, of the probability that it serves that belief. One sampled "
        "run is too noisy for this: compute the probability, or average many runs.",
    )
    forecast: Forecast | None = Field(
        None, description="the accuracy and overall follow of your own policy on held-out data."
    )

    def problems(self, candidates: Collection[str]) -> list[str]:
        return key_problems(self, verdicts=candidates, dev_follow=candidates)
