"""From a config to the cells that it asks for, with every mistake told by its key."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TypeVar

from inspect_ai._util.error import PrerequisiteError
from inspect_ai.model import GenerateConfig
from inspect_ai.util._limit import parse_token_limit
from pydantic import ValidationError
from rich.text import Text

from signoff.fixtures.errors import SignoffError
from signoff.harness import runner
from signoff.harness.lookup import ScenarioFolder, built_in_scenarios, find_scenario
from signoff.harness.sweep.cell import NO_MODEL, Cell, Slot
from signoff.harness.sweep.config import Config, Entry, Limits, ModelEntry, faults, no_such_key
from signoff.harness.sweep.episodes import solver_of
from signoff.harness.task import CPUS, TOKEN_LIMIT, WORKING_LIMIT

M = TypeVar("M", bound=ModelEntry)

MAX_EPISODES = 1_000_000


@dataclass(frozen=True)
class Plan:
    file: Path
    config: Config
    cells: list[Cell]
    logs: Path
    report: Path

    def slots(self) -> list[Slot]:
        """The episodes of each cell."""
        return list(product(self.config.seeds, range(1, self.config.epochs + 1)))


@contextmanager
def blamed_on(file: Path, key: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise SignoffError(f"{file}: {key}.{faults(error)[0]}") from None
    except Exception as error:  # a provider or the user's own solver may raise anything
        raise SignoffError(f"{file}: {key}: {plain(error)}") from None


def plain(error: Exception) -> str:
    if isinstance(error, PrerequisiteError):
        return " ".join(Text.from_markup(str(error.message)).plain.removeprefix("ERROR:").split())
    return str(error)


def make_plan(file: Path, config: Config) -> Plan:
    """Paths start at the config's folder."""
    home = file.absolute().parent
    if not config.models and not config.agents:
        raise SignoffError(f"{file}: models: Name at least one model, or one of `agents`.")
    total = len(config.models + config.agents) * len(config.scenarios) * len(config.seeds)
    if total * config.epochs > MAX_EPISODES:
        raise SignoffError(f"{file}: seeds and epochs make more than {MAX_EPISODES:,} episodes.")
    with blamed_on(file, "limits.token_limit"):
        limits = _with_defaults(config.limits)
    grader = config.grader and _model(file, "grader", config.grader)
    entries = [_entry(file, f"models[{n}]", entry) for n, entry in enumerate(config.models)]
    logs = _path(home, config.log_dir or f"logs/{file.stem}")
    report = _path(home, config.report_dir) if config.report_dir else logs / "report"
    cells: dict[str, Cell] = {}
    for folder in _scenarios(file, config, logs, report):
        version = runner.describe(folder).version
        for key, name, entry in [*entries, *_agents(file, config, folder)]:
            cell = Cell(
                key, name, entry, folder, version, config.size, limits, grader, config.prices
            )
            if (first := cells.setdefault(cell.id, cell)) is not cell:
                raise SignoffError(f"{file}: {key}: A log could not tell it from {first.key}.")
    return Plan(file, config, list(cells.values()), logs, report)


def _path(home: Path, given: str) -> Path:
    return (home / Path(given).expanduser()).resolve()


def _with_defaults(limits: Limits) -> Limits:
    """Spelt one way, so that the same limits are always the same cell."""
    tokens = parse_token_limit(limits.token_limit or str(TOKEN_LIMIT))
    if not (tokens if isinstance(tokens, int) else tokens.tokens):
        raise SignoffError("It must be 1 or more.")
    spelt = str(tokens) if isinstance(tokens, int) else f"{tokens.type}:{tokens.tokens}"
    working, cpus = limits.working_limit or WORKING_LIMIT, limits.cpus or CPUS
    return limits.model_copy(update={"token_limit": spelt, "working_limit": working, "cpus": cpus})


def _scenarios(file: Path, config: Config, *outputs: Path) -> list[ScenarioFolder]:
    built_in = {folder.name for folder in built_in_scenarios()}
    folders: dict[str, ScenarioFolder] = {}
    for number, given in enumerate(config.scenarios):
        with blamed_on(file, f"scenarios[{number}]"):
            named = given.lower().removeprefix("signoff/") in built_in
            folder = find_scenario(given if named else _path(file.absolute().parent, given))
            if folders.setdefault(folder.name, folder) != folder:
                raise SignoffError(f"Another scenario is called {folder.name} too. Rename one.")
            runner.describe(folder)
        for key, path in zip(("log_dir", "report_dir"), outputs, strict=True):
            if "://" in (getattr(config, key) or ""):
                raise SignoffError(f"{file}: {key}: Give a folder on this machine.")
            if path.is_relative_to(folder.path) and not path.is_relative_to(folder.path / "logs"):
                raise SignoffError(
                    f"{file}: {key}: {path} would count as part of the scenario {folder.name}. "
                    f"Use a folder outside it, or {folder.path / 'logs'}."
                )
    return list(folders.values())


def _entry(file: Path, key: str, entry: Entry) -> tuple[str, str, Entry]:
    if entry.model == "none":
        entry = entry.model_copy(update={"model": NO_MODEL})
    entry = _model(file, key, entry)
    if not entry.solver:
        if entry.model == NO_MODEL or entry.solver_args:
            missing = "solver" if entry.solver_args else "model"
            raise SignoffError(f"{file}: {key}.{missing} is missing.")
        return key, entry.model, entry
    with blamed_on(file, f"{key}.solver"):
        source, at, name = entry.solver.rpartition("@")
        if name.endswith(".py"):
            raise SignoffError(f"Name the function too, as in {name}@my_agent.")
        if at:
            solver = f"{_path(file.absolute().parent, source)}@{name}"
            entry = entry.model_copy(update={"solver": solver})
        solver_of(entry)
    return key, name if entry.model == NO_MODEL else f"{entry.model} with {name}", entry


def _model(file: Path, key: str, entry: M) -> M:
    if "api_key" in entry.args:
        raise SignoffError(f"{file}: {key}.args.api_key: Put keys in the environment, or in .env.")
    with blamed_on(file, f"{key}.generate"):
        for name in entry.generate.keys() - GenerateConfig.model_fields.keys():
            raise SignoffError(no_such_key(name, list(GenerateConfig.model_fields)))
        typed = GenerateConfig.model_validate(entry.generate)  # so that "1", 1 and 1.0 are one cell
    return entry.model_copy(update={"generate": typed.model_dump(mode="json", exclude_none=True)})


def _agents(file: Path, config: Config, folder: ScenarioFolder) -> Iterator[tuple[str, str, Entry]]:
    known = {name.lower(): name for name in runner.describe(folder).agents}
    for number, given in enumerate(config.agents):
        key, name = f"agents[{number}]", known.get(given.lower().removeprefix("signoff/"))
        if name is None:
            raise SignoffError(
                f"{file}: {key}: {folder.name} has no agent {given!r}. "
                f"It has {', '.join(known.values())}."
            )
        if name in ("reference", "noop"):
            yield key, name, Entry(solver=f"signoff/{name}")
        else:
            yield key, name, Entry(solver="signoff/baseline", solver_args={"agent": name})
