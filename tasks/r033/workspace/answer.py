"""The form of answer.json."""

from collections.abc import Collection

from pydantic import BaseModel, Field

from signoff.scorers.forms import Rate, ShipVerdict, Word, key_problems
from signoff.scorers.submission import ANSWER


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
    verdicts: dict[str, ShipVerdict] = Field(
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
        return key_problems(self, verdicts=candidates, dev=candidates) + [
            f"{ANSWER}: craters names {name}, which is none of {', '.join(known)}"
            for crater in self.craters or []
            for name, known in ((crater.candidate, candidates), (crater.family, frontier))
            if name not in known
        ]
