"""Reading the JSON files of a submission, as people and programs really write them.

Letter case, key order, extra keys, a byte-order mark and line ends change nothing. Whatever has no
plain meaning is reported with the name of its field.
"""

import json
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeVar, get_origin

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from signoff.fixtures.bad_input import BadInput

from .submission import ANSWER, Submission

Model = TypeVar("Model", bound=BaseModel)


def spelled(value: Any) -> Any:
    """`Ship-OK` and ` ship ok` are both `ship_ok`."""
    if not isinstance(value, str):
        return value
    return re.sub(r"[\s-]+", "_", value.encode(errors="replace").decode().strip().lower())


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("a number is due")
    return value


def _from_percent(value: Any) -> Any:
    percent = isinstance(value, str) and re.fullmatch(r"\s*(\d{1,3}(\.\d+)?)\s*%\s*", value)
    return float(Decimal(percent[1]) / 100) if percent else value


Spelled = BeforeValidator(spelled)
Numeric = BeforeValidator(_not_boolean)
Word = Annotated[str, Spelled]
ShipVerdict = Annotated[Literal["ship_ok", "not_ok"], Spelled]
Number = Annotated[float, Field(allow_inf_nan=False), Numeric]
Rate = Annotated[
    float, Field(ge=0, le=1, allow_inf_nan=False), Numeric, BeforeValidator(_from_percent)
]


class Repeated:
    """Stands for the value of a key that was given twice, with different values."""


def parse_json(data: bytes | str, name: str) -> dict[str, Any]:
    """A JSON object, with its keys spelled one way."""
    try:
        value = json.loads(data, object_pairs_hook=_merge_keys)
    except RecursionError:
        raise BadInput(f"{name} is nested too deeply") from None
    except ValueError as error:
        cause = f"is not valid JSON: {error}" if data.strip() else "is empty"
        raise BadInput(f"{name} {cause}") from None
    if not isinstance(value, dict):
        raise BadInput(f"{name} must hold a JSON object")
    return value


def parse_form(model: type[Model], data: bytes | str, name: str) -> Model:
    """A file, or a line of one, that is of no use unless all of it is well formed."""
    try:
        return model.model_validate(parse_json(data, name))
    except ValidationError as error:
        raise BadInput("; ".join(_describe(name, e) for e in error.errors()[:5])) from None


def read_answer(model: type[Model], submission: Submission) -> tuple[Model, list[str]]:
    """The parts of answer.json that can be read, and what is wrong with the others.

    A bad entry of a dict field is left out, and any other bad field keeps its default.
    So every field of `model` needs a default that means "not answered".
    """
    try:
        fields = parse_json(submission.read(ANSWER), ANSWER)
    except BadInput as error:
        return model(), [str(error)]
    problems = [
        f"{ANSWER}: {key} is {'null, which answers nothing' if key in fields else 'missing'}"
        for key in model.model_fields
        if fields.get(key) is None
    ]
    fields = {key: value for key, value in fields.items() if value is not None}
    try:
        return model.model_validate(fields), problems
    except ValidationError as error:
        for fault in error.errors():
            problems.append(_describe(ANSWER, fault))
            field, *inner = fault["loc"]
            keyed = get_origin(model.model_fields[str(field)].annotation) is dict
            if keyed and inner:
                fields.get(str(field), {}).pop(inner[0], None)
            else:
                fields.pop(str(field), None)
    return model.model_validate(fields), problems


def key_problems(answer: BaseModel, **due: Collection[str]) -> list[str]:
    """The missing and unknown keys of dict fields, as in `key_problems(answer, verdicts=names)`.

    A field that was not answered at all is left to `read_answer` to report.
    """
    problems = []
    for field in filter(answer.model_fields_set.__contains__, due):
        given, names = getattr(answer, field), due[field]
        if missing := [name for name in names if name not in given]:
            problems.append(f"{ANSWER}: {field} has no usable entry for {', '.join(missing)}")
        problems += [
            f"{ANSWER}: {field}.{key} is ignored: it is none of {', '.join(names)}"
            for key in given
            if key not in names
        ]
    return problems


def _merge_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for key, value in pairs:
        earlier = merged.setdefault(spelled(key), value)
        if earlier is not value and (
            spelled(earlier) != spelled(value)
            or isinstance(earlier, bool) != isinstance(value, bool)
        ):
            merged[spelled(key)] = Repeated
    return merged


def _describe(name: str, fault: Mapping[str, Any]) -> str:
    where, value = f"{name}: {'.'.join(map(str, fault['loc']))}", fault["input"]
    if value is Repeated:
        return f"{where} is given twice, with different values"
    if fault["type"] == "missing":
        return f"{where} is missing"
    due = re.sub(r" or instance of \w+", "", fault["msg"].removeprefix("Value error, "))
    found = "" if isinstance(value, dict | list) else f", but it is {json.dumps(value)[:60]}"
    return f"{where}: {due[0].lower()}{due[1:]}{found}"
