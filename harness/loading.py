"""Importing a scenario's code, and telling its author where it went wrong."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from signoff.fixtures.errors import SignoffError
from signoff.harness.lookup import ScenarioFolder
from signoff.harness.scenario import Scenario


@contextmanager
def loaded(folder: ScenarioFolder) -> Iterator[Scenario[Any]]:
    """The scenario. What its code raises in the block is reported with the scenario's own lines."""
    try:
        yield load(folder)
    except SignoffError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if Path(f.filename).resolve().is_relative_to(folder.path)]
        where = "".join(traceback.format_list(own or frames)).rstrip()
        raise SignoffError(f"The code of {folder.name} failed. {_cause(error)}\n{where}") from None


def load(folder: ScenarioFolder) -> Scenario[Any]:
    module = importlib.import_module(f"{_package_name(folder)}.scenario")
    scenario = getattr(module, "SCENARIO", None)
    if not isinstance(scenario, Scenario):
        raise SignoffError(f"{folder.path / 'scenario.py'} must set SCENARIO = Scenario(...).")
    for name, field in scenario.answer.model_fields.items():
        if field.is_required():
            raise SignoffError(
                f"{folder.name}: the answer's field {name} needs a default that means "
                '"not answered", such as None, so that the rest can be graded without it.'
            )
    return scenario


def _package_name(folder: ScenarioFolder) -> str:
    """Make the folder importable as a package, so that its modules can import one another."""
    if folder.built_in:
        return f"signoff.tasks.{folder.name}"
    sys.dont_write_bytecode = True  # stale bytecode would hide an edit made within a second
    if above := folder.packages_above():
        sys.path.insert(0, str(above[0].parent))
        return ".".join(path.name for path in (*above, folder.path))
    spec = ModuleSpec(f"scenario_{folder.fingerprint()}", None, is_package=True)
    spec.submodule_search_locations = [str(folder.path)]
    sys.modules.setdefault(spec.name, module_from_spec(spec))
    return spec.name


def _cause(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return "".join(traceback.format_exception_only(error)).strip()
    fault = error.errors()[0]
    field = ".".join(map(str, [error.title, *fault["loc"]]))
    return f"{field} is {fault['input']!r:.80}: {fault['msg']}."
