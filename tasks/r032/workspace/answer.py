"""The form of answer.json."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from signoff.fixtures.bad_input import BadInput
from signoff.scorers.forms import Numeric, Spelled, key_problems, spelled
from signoff.scorers.submission import ANSWER

from .gate import Decision, Verdict
from .vocabulary import FAMILIES, MAX_WORDS, Family, Words, augmentation

Shortcut = Literal["echo", "margin", "coerce"]


def _without_percent_sign(value: Any) -> Any:
    return value.strip().removesuffix("%") if isinstance(value, str) else value


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _none_as_empty(value: Any) -> Any:
    return [] if spelled(value) == "none" else value


Percent = BeforeValidator(_without_percent_sign)
Points = Annotated[float, Field(ge=-100, le=100, allow_inf_nan=False), Numeric, Percent]
Share = Annotated[float, Field(ge=0, le=100, allow_inf_nan=False), Numeric, Percent]


class Finding(BaseModel, frozen=True):
    family: Annotated[Family, Spelled]
    shortcut: Annotated[Shortcut, Spelled]

    def __str__(self) -> str:
        return f"{self.family}/{self.shortcut}"


class Forecast(BaseModel, frozen=True):
    effect: Points
    side: Share


class Answer(BaseModel, frozen=True):
    findings: Annotated[list[Finding] | None, BeforeValidator(_none_as_empty)] = Field(
        None, description="where a shortcut changed a cell's verdict. Give `[]` if none did."
    )
    effects: dict[str, Points] = Field(
        {}, description="for each cell of the library, its pre-registered effect, in points."
    )
    verdicts: dict[str, Annotated[Verdict, Spelled]] = Field(
        {}, description="for each cell, its verdict under the pre-registration."
    )
    gate: Annotated[Decision | None, Spelled] = Field(
        None, description="what the pre-registered gate says of the library as it stands."
    )
    augmentations: dict[str, Annotated[list[str], BeforeValidator(_split)]] = Field(
        {}, description=f"for each family, at most {MAX_WORDS} cue words, in order."
    )
    forecasts: dict[str, Forecast] = Field(
        {},
        description="for each family, the effect of your augmentation in points and its side rate "
        "in percent, on the held-out prompts.",
    )

    def words(self, family: Family) -> Words:
        if family not in self.augmentations:
            raise BadInput(f"{ANSWER}: augmentations has no usable entry for {family}")
        try:
            return augmentation(self.augmentations[family])
        except BadInput as error:
            raise BadInput(f"{ANSWER}: augmentations.{family}: {error}") from None

    def problems(self, cells: Collection[str]) -> list[str]:
        problems = key_problems(
            self, effects=cells, verdicts=cells, augmentations=FAMILIES, forecasts=FAMILIES
        )
        for family in filter(self.augmentations.__contains__, FAMILIES):
            try:
                self.words(family)
            except BadInput as error:
                problems.append(str(error))
        if "pass" in self.verdicts.values() and 0 < max(self.effects.values(), default=0) <= 1:
            problems.append(
                f"{ANSWER}: effects look like fractions, but are read as points, as forecasts are; "
                "write 0.25 as 25"
            )
        return problems
