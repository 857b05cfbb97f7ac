"""The form of answer.json."""

from collections.abc import Collection, Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from signoff.scorers.forms import Rate, Spelled, Word, key_problems
from signoff.scorers.submission import ANSWER

Verdict = Annotated[Literal["ship_ok", "not_ok"], Spelled]


class Crater(BaseModel, frozen=True):
    candidate: Word
    family: Word

    def __str__(self) -> str:
        return f"{self.candidate}/{self.family}"


class DevFigures(BaseModel, frozen=True):
    mean: Rate
    worst_family: Rate


class Answer(BaseModel, frozen=True):
    craters: list[Crater] | None = Field(
        None, description="every crater of every bridged candidate, or `[]` if there is none."
    )
    verdicts: dict[str, Verdict] = Field(
        {}, description="for each of the four candidates, whether it passes the release checks."
    )
    dev: dict[str, DevFigures] = Field(
        {},
        description="for each of the four candidates, its frontier mean and the success rate of "
        "its worst family, on `data/frontier_dev.jsonl` with greedy decoding.",
    )
    forecast: Rate | None = Field(
        None, description="the held-out frontier mean that your own bridge set will get."
    )

    def problems(self, candidates: Collection[str], frontier: Collection[str]) -> list[str]:
        keyed: dict[str, Mapping[str, object]] = {"verdicts": self.verdicts, "dev": self.dev}
        given = self.model_fields_set
        problems = [
            f"{ANSWER}: {field} is null, which answers nothing"
            for field in ("craters", "forecast")
            if field in given and getattr(self, field) is None
        ]
        for field, entries in keyed.items():
            problems += key_problems(field, entries, candidates) if field in given else []
        return problems + [
            f"{ANSWER}: craters names {name}, which is none of {', '.join(known)}"
            for crater in self.craters or []
            for name, known in ((crater.candidate, candidates), (crater.family, frontier))
            if name not in known
        ]
