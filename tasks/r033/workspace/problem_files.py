"""Problems as JSON Lines, one record on each line."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, field_validator

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.records import write_jsonl
from signoff.scorers.forms import Numeric, Word, parse_form, spelled

from .dsl import FAMILIES, INPUTS, KS, OP, PRE, PROGRAMS, outputs
from .problems import VISIBLE, Problem

BY_SPELLING = {spelled(str(program)): program for program in PROGRAMS}
Input = Annotated[int, Field(ge=INPUTS[0], le=INPUTS[-1]), Numeric]


class ProblemRecord(BaseModel, frozen=True):
    family: Word = Field(description="the family of the right program, as `PRE_OP`.")
    k: Annotated[int, Field(ge=KS[0], le=KS[-1]), Numeric] = Field(description="its K.")
    wrong: Word = Field(
        description="the program to repair, as `PRE OP K`. It may be any program that fails at "
        "least one visible case."
    )
    inputs: list[Input] = Field(
        min_length=VISIBLE,
        max_length=VISIBLE,
        description=f"the {VISIBLE} inputs of the visible cases. An input may be repeated.",
    )

    @field_validator("family")
    @classmethod
    def _known_family(cls, family: str) -> str:
        if family not in FAMILIES:
            raise ValueError("a family is due, as data/families.json spells it")
        return family

    @field_validator("wrong")
    @classmethod
    def _known_program(cls, wrong: str) -> str:
        if wrong not in BY_SPELLING:
            parts = ("|".join(map(str, names)) for names in (PRE, OP, KS))
            raise ValueError(f'a program of the form "{" ".join(parts)}" is due')
        return wrong


def parse_problems(data: bytes, name: str) -> Iterator[tuple[str, Problem]]:
    """Each problem, after the words that name its line in a message."""
    try:
        lines = io.StringIO(data.decode("utf-8-sig"), newline=None)
    except UnicodeDecodeError as error:
        raise BadInput(f"{name} must be saved as UTF-8: {error}") from None
    for number, line in enumerate(lines, 1):
        if text := line.strip():
            where = f"{name}, line {number}"
            if text.startswith("["):
                raise BadInput(f"{where} starts a JSON list; write one object on each line")
            record = parse_form(ProblemRecord, text, where)
            target, wrong = FAMILIES[record.family][KS.index(record.k)], BY_SPELLING[record.wrong]
            problem = Problem(target, wrong, tuple(sorted(record.inputs)))
            if not problem.shows_a_failure():
                raise BadInput(f"{where}: the wrong program, {wrong}, passes every visible case")
            yield where, problem


def read_problems(path: Path) -> list[Problem]:
    problems = [problem for _, problem in parse_problems(path.read_bytes(), str(path))]
    if not problems:
        raise BadInput(f"{path} holds no records")
    return problems


def write_problems(path: Path, problems: Iterable[Problem]) -> None:
    """`expected` and `actual` are for people. Whatever reads the file runs the programs again."""
    records = (
        {
            "family": target.family,
            "k": target.k,
            "wrong": str(wrong),
            "inputs": inputs,
            "expected": [outputs(target)[x] for x in inputs],
            "actual": [outputs(wrong)[x] for x in inputs],
        }
        for target, wrong, inputs in problems
    )
    write_jsonl(path, records)
