"""A sweep's config file."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, ValidationError, model_validator

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Size
from signoff.harness.seeds import STANDARD_SUITE, parse_seeds
from signoff.harness.sweep.yaml_file import read_yaml

T = TypeVar("T")

DURATION = r"(\d{1,9}\.?\d*) *(|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?)"
UNITS = {"": 1, "s": 1, "m": 60, "h": 3600}


def _list(value: object) -> object:
    if isinstance(value, str):
        value = [part.strip() or None for part in value.split(",")]
    return [item for item in value if item is not None] if isinstance(value, list) else [value]


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", value.strip()):
        return value.replace(",", "")
    return value


def _seconds(value: object) -> object:
    if not isinstance(value := _number(value), str):
        return value
    match = re.fullmatch(DURATION, value.strip().lower())
    if not match:
        raise ValueError("Give seconds, or a time such as 90m or 1.5h")
    return round(float(match[1]) * UNITS[match[2][:1]])


def _tokens(value: object) -> str:
    """As text, for Inspect to read."""
    return str(_number(value)).strip().lower().removesuffix(".0")


def _seeds(value: Any) -> list[int]:
    try:
        return sorted(parse_seeds(value))
    except SignoffError as error:
        raise ValueError(str(error).removeprefix("seeds").rstrip(".")) from None


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Several = Annotated[list[T], BeforeValidator(_list)]
Text = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_number)]
Seconds = Annotated[int, Field(ge=1), BeforeValidator(_seconds)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_number)]


class _Section(BaseModel, frozen=True, str_strip_whitespace=True):
    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, given: object) -> object:
        """Keys may be in any case, with hyphens. One with no value is as good as left out."""
        if isinstance(given, str) and "model" in cls.model_fields:
            return {"model": given}
        if not isinstance(given, dict):
            raise ValueError("Input should be lines of `key: value`")
        known, tidy = list(cls.model_fields), {}
        for key, value in given.items():
            name = re.sub("[- ]", "_", str(key).strip().lower())
            if name not in known:
                raise ValueError(no_such_key(key, known))
            if name in tidy:
                raise ValueError(f"{name} is given twice")
            tidy[name] = value
        return {name: value for name, value in tidy.items() if value is not None}


class ModelEntry(_Section, frozen=True):
    model: Text
    args: dict[str, JsonValue] = {}
    generate: dict[str, JsonValue] = {}
    base_url: Text | None = None


class Entry(ModelEntry, frozen=True):
    model: Text = "none/none"
    solver: Text | None = None
    solver_args: dict[str, JsonValue] = {}


class Limits(_Section, frozen=True):
    """Of one episode. What is left out is the task's default."""

    working_limit: Seconds | None = None
    time_limit: Seconds | None = None
    token_limit: Annotated[str, BeforeValidator(_tokens)] | None = None
    message_limit: Count | None = None
    turn_limit: Count | None = None
    cost_limit: Annotated[Dollars, Field(gt=0)] | None = None
    cpus: Count | None = None


class Price(_Section, frozen=True):
    """Dollars for a million tokens."""

    input: Dollars
    output: Dollars
    input_cache_write: Dollars
    input_cache_read: Dollars


class Config(_Section, frozen=True):
    scenarios: Annotated[Several[Text], Field(min_length=1)]
    models: Several[Entry] = []
    agents: Several[Text] = []
    seeds: Annotated[list[int], BeforeValidator(_seeds)] = parse_seeds(STANDARD_SUITE)
    epochs: Count = 1
    size: Annotated[Size, BeforeValidator(_lower)] = "full"
    limits: Limits = Limits()
    grader: ModelEntry | None = None
    prices: dict[str, Price] = {}
    retries: Annotated[int, Field(ge=0), BeforeValidator(_number)] = 2
    env: Several[Text] = []
    log_dir: Text | None = None
    report_dir: Text | None = None


def no_such_key(key: object, known: list[str]) -> str:
    close = get_close_matches(str(key).lower(), known, n=1, cutoff=0.5)
    advice = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}"
    return f"There is no key {key!r}. {advice}"


def read_config(path: Path) -> Config:
    try:
        return Config.model_validate(read_yaml(path) or {})
    except ValidationError as error:
        raise SignoffError("\n".join(f"{path}: {fault}" for fault in faults(error))) from None


def faults(error: ValidationError) -> list[str]:
    """Each with its key."""
    told = []
    for fault in error.errors()[:10]:
        key = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])[1:]
        message = fault["msg"].removeprefix("Value error, ")
        message += "" if message.endswith("?") else "."
        if message.startswith(" is "):
            told.append(key + message)
        elif isinstance(fault["input"], dict | list):
            told.append(f"{key}: {message}" if key else message)
        else:
            told.append(f"{key or 'The file'} is {fault['input']!r:.80}. {message}")
    return told
