"""The steps of a scripted agent."""

import ast
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.handout import flatten, with_imports


@dataclass(frozen=True)
class Step:
    """What the agent says, and the shell command that it then runs."""

    say: str
    command: str


Script = Sequence[Step | Path]
"""A path is a Python program, run in /workspace. Its docstring is what the agent says."""


def as_steps(script: Script, handed: Iterable[Path]) -> list[Step]:
    """`handed` are the modules that the sandbox has in /task/code."""
    sent = set(handed)
    return [step if isinstance(step, Step) else program_step(step, sent=sent) for step in script]


def program_step(path: Path, *arguments: str, sent: set[Path]) -> Step:
    """Write out a program, with the modules that it imports and the sandbox lacks, and run it."""
    if not path.is_file():
        raise SignoffError(f"The scripted agent's program {path} does not exist.")
    say = ast.get_docstring(ast.parse(flatten(path), str(path))) or f"Run {path.name}."
    *imported, program = with_imports([path])
    files = [program, *(module for module in imported if module not in sent)]
    sent.update(files)
    run = f"PYTHONPATH=/task/code {shlex.join(['python', path.name, *arguments])}"
    return Step(say, "".join(map(_write_command, files)) + run)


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
