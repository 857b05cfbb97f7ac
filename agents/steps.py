"""The steps of a scripted agent."""

import ast
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.handout import PACKAGE_IMPORT, flatten


@dataclass(frozen=True)
class Step:
    """What the agent says, and the shell command that it then runs."""

    say: str
    command: str


Script = Sequence[Step | Path]
"""A path is a Python program, run in /workspace. Its docstring is what the agent says."""


def as_steps(script: Script) -> list[Step]:
    sent: set[Path] = set()
    return [step if isinstance(step, Step) else program_step(step, sent=sent) for step in script]


def program_step(path: Path, *arguments: str, sent: set[Path] | None = None) -> Step:
    """Write out a program, with the modules of its scenario that it imports, and run it."""
    if not path.is_file():
        raise SignoffError(f"The scripted agent's program {path} does not exist.")
    say = ast.get_docstring(ast.parse(flatten(path), str(path))) or f"Run {path.name}."
    files = _unsent_files(path.resolve(), set() if sent is None else sent)
    run = f"PYTHONPATH=/task/code {shlex.join(['python', path.name, *arguments])}"
    return Step(say, "".join(map(_write_command, files)) + run)


def _unsent_files(path: Path, sent: set[Path]) -> Iterator[Path]:
    if path in sent:
        return
    sent.add(path)
    for _, start, package, module in PACKAGE_IMPORT.findall(path.read_text(encoding="utf-8-sig")):
        if start.startswith(".") and not package:  # the rest is in /task/code already
            yield from _unsent_files(path.parents[len(start) - 1] / f"{module}.py", sent)
    yield path


def _write_command(path: Path) -> str:
    lines = flatten(path).splitlines()
    module = ast.parse(flatten(path), str(path))
    if ast.get_docstring(module):
        del lines[module.body[0].lineno - 1 : module.body[0].end_lineno]
    end = "EOF"
    while end in lines:
        end += "_"
    source = "\n".join(lines).strip()
    return f"cat > {shlex.quote(path.name)} <<'{end}'\n{source}\n{end}\n"
