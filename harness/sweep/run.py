"""A sweep from start to report."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout
from inspect_ai._util.dotenv import init_dotenv

from signoff.fixtures.errors import SignoffError
from signoff.harness.report.folder import require_ours
from signoff.harness.report.site import write_report
from signoff.harness.report.wording import counted, preview, visible
from signoff.harness.suite import build_suite
from signoff.harness.sweep.cell import instances_of
from signoff.harness.sweep.config import Config
from signoff.harness.sweep.episodes import run_episodes
from signoff.harness.sweep.estimate import estimate
from signoff.harness.sweep.gather import gather
from signoff.harness.sweep.ledger import Ledger, State, new_incoming
from signoff.harness.sweep.plan import Plan, make_plan
from signoff.harness.sweep.providers import unmet_needs
from signoff.harness.sweep.regrade import regrade
from signoff.sandboxes.launchers import choose_launcher


@dataclass(frozen=True)
class Outcome:
    scored: int
    episodes: int
    problems: list[str]
    report: Path | None


def dry_run(file: Path, config: Config) -> str:
    plan = _checked_plan(file, config)
    work = Ledger(plan).missing()
    unmet = unmet_needs(plan, [cell for cell, _ in work])
    return "\n".join([*estimate(plan, work), *(f"Not ready: {need}" for need in unmet)])


def run_sweep(file: Path, config: Config, ray_address: str | None = None) -> Outcome:
    if ray_address is not None and not find_spec("ray"):
        raise SignoffError("--ray needs Ray: pip install 'signoff[ray]'")
    plan = _checked_plan(file, config)
    with _only_sweep_in(plan):
        problems = _run_missing(plan, Ledger(plan), ray_address)
        ledger = Ledger(plan)
        regraded, ungraded = regrade(plan, ledger)
        ledger = Ledger(plan) if regraded else ledger
        logs = gather(plan, ledger)
        report = (
            write_report(logs, plan.report, warn=_tell) if any(ledger.attempts.values()) else None
        )
    slots = plan.slots()
    found = (attempts.get(slot) for attempts in ledger.attempts.values() for slot in slots)
    scored = sum(bool(attempt and attempt.state == State.FINISHED) for attempt in found)
    problems = [visible(problem) for problem in [*problems, *ungraded, *_failures(ledger)]]
    return Outcome(scored, len(slots) * len(plan.cells), problems, report)


def _checked_plan(file: Path, config: Config) -> Plan:
    init_dotenv()  # as Inspect will: it may set keys, the salt and the cache
    plan = make_plan(file, config)
    if plan.logs.is_relative_to(plan.report):
        raise SignoffError(f"{file}: report_dir: It must not be log_dir, or a folder above it.")
    try:
        require_ours(plan.report)
    except SignoffError:
        raise SignoffError(
            f"{file}: report_dir: {plan.report} is not a signoff report. Give a new folder."
        ) from None
    return plan


@contextmanager
def _only_sweep_in(plan: Plan) -> Iterator[None]:
    try:
        plan.logs.mkdir(parents=True, exist_ok=True)
        held = FileLock(plan.logs / ".lock").acquire(timeout=0)
    except Timeout:
        raise SignoffError(f"Another sweep is running in {plan.logs}.") from None
    except OSError as error:
        raise SignoffError(
            f"{plan.file}: log_dir: Cannot write to {plan.logs}: {error.strerror}."
        ) from None
    with held:
        yield


def _run_missing(plan: Plan, ledger: Ledger, ray_address: str | None) -> list[str]:
    """Returns the problems that no log tells of."""
    work = ledger.missing()
    if unmet := unmet_needs(plan, [cell for cell, _ in work]):
        raise SignoffError("\n".join(unmet))
    _tell(f"{counted(sum(len(slots) for _, slots in work), 'episode')} to run")
    if not work:
        return []
    if ray_address is not None:
        from signoff.harness.sweep.cluster import run_on_cluster

        return run_on_cluster(plan, ledger, ray_address, _tell)
    choose_launcher()  # with no sandbox, fail before the builds
    code = {}
    for folder, seeds in instances_of(work).items():
        code[folder] = folder.build_fingerprint()
        for built in build_suite(folder, seeds, plan.config.size):
            ledger.require_same_bytes(built.instance)
    run_episodes(work, new_incoming(plan), plan.config.retries)
    return [
        f"The code of {folder.name} changed during the sweep, so later episodes may have had "
        "other instances. The report gives each episode's digest."
        for folder in code
        if folder.build_fingerprint() != code[folder]
    ]


def _failures(ledger: Ledger) -> Iterator[str]:
    for cell, slots in ledger.missing():
        attempts = (ledger.attempts[cell.id].get(slot) for slot in slots)
        errors = [attempt.summary.error for attempt in attempts if attempt]
        errors += [
            log.error.message for log in reversed(ledger.headers[cell.id].values()) if log.error
        ]
        cause = f": {preview(str(errors[0]))}" if errors else ""
        yield f"{cell}: {counted(len(slots), 'episode')} failed{cause}"


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
