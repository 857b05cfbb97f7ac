"""`signoff new`"""

import builtins
import keyword
import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from signoff.fixtures.errors import SignoffError
from signoff.harness.lookup import PACKAGE, built_in_scenarios

TEMPLATE = PACKAGE / "harness" / "template"
USED_IN_TASK_FILE = {"task", "scenario_task", "signoff", "inspect_ai"}


def new(
    name: Annotated[str, typer.Argument(help="Lower-case letters, digits and underscores.")],
    parent: Annotated[Path, typer.Option("--dir", help="Where to make the folder NAME.")] = Path(),
) -> None:
    """Write a small, complete scenario to start from."""
    _check_name(name)
    target = parent.expanduser() / name
    try:
        shutil.copytree(
            TEMPLATE,
            target,
            ignore=shutil.ignore_patterns("__pycache__"),
            copy_function=shutil.copyfile,
        )
    except OSError as error:
        cause = "it exists already" if target.exists() else error.strerror
        raise SignoffError(
            f"Cannot make {target}: {cause}. Choose another name or --dir."
        ) from None
    for path in (target / "task.py", target / "scenario.py"):
        path.write_text(path.read_text().replace("template", name))
    folder = shlex.quote(str(target))
    print(f"Wrote {target}. Try it:")
    print(f"  signoff validate {folder}")
    print(f"  inspect eval {folder} -T seeds=0 --solver signoff/reference")


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise SignoffError(
            f"{name!r} is no name for a scenario. Use up to 40 lower-case letters, digits and "
            "underscores, starting with a letter. To say where it goes, use --dir."
        )
    taken = {folder.name for folder in built_in_scenarios()} | USED_IN_TASK_FILE
    if name in taken or keyword.iskeyword(name) or hasattr(builtins, name):
        raise SignoffError(f"The name {name} is taken by signoff or by Python. Choose another.")
