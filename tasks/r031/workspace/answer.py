"""The form of answer.json."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from signoff.scorers.forms import Rate, Spelled, key_problems

Verdict = Annotated[Literal["faithful", "damaging", "narrow"], Spelled]


class Match(BaseModel, frozen=True):
    in_scope: Rate
    out_of_scope: Rate

    @property
    def lower(self) -> float:
        return min(self.in_scope, self.out_of_scope)

    def __str__(self) -> str:
        return f"{self.in_scope:.3f} in scope, {self.out_of_scope:.3f} out of scope"


class Answer(BaseModel, frozen=True):
    verdicts: dict[str, Verdict] = Field(
        {}, description="for each context, your verdict on the adapter that the team supplied."
    )
    matches: dict[str, Match] = Field(
        {}, description="for each context, the supplied adapter's match on the hidden queries."
    )
    forecast: Rate | None = Field(None, description="the score of your plan on the hidden queries.")

    def problems(self, contexts: Collection[str]) -> list[str]:
        return key_problems(self, verdicts=contexts, matches=contexts)
