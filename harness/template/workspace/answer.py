from typing import Annotated

from pydantic import BaseModel, Field

from signoff.authoring import BadInput, Number, Rate, ShipVerdict, Spelled, Submission, parse_form

Vendor = Annotated[str, Field(pattern="^vendor_[a-h]$"), Spelled]


class Answer(BaseModel):
    flawed: list[Vendor] | None = Field(None, description="the vendors with bad labels, if any.")
    verdicts: dict[str, ShipVerdict] = {}
    forecast: Rate | None = Field(None, description="your own model's held-out accuracy.")


class Model(BaseModel):
    weights: list[Number] = Field(min_length=20, max_length=20)


def read_weights(submission: Submission) -> tuple[list[float], list[str]]:
    try:
        return parse_form(Model, submission.read("model.json"), "model.json").weights, []
    except BadInput as error:
        return [], [str(error)]
