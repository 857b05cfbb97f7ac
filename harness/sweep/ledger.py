"""What the log folder already holds. The logs are a sweep's only state.

LOG_DIR/NAME.eval    one log for each cell
LOG_DIR/incoming/    the logs of runs that have not yet been gathered into those
"""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from uuid import uuid4

from inspect_ai.event import SpanBeginEvent
from inspect_ai.log import (
    EvalLog,
    EvalSample,
    EvalSampleSummary,
    read_eval_log,
    read_eval_log_sample,
    read_eval_log_sample_summaries,
)

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Instance, current_salt, salt_hash
from signoff.harness.preflight import OTHER_SALT
from signoff.harness.record import EPISODE_KEY, SUBMISSION_KEY
from signoff.harness.sweep.cell import MARK, Cell, Slot
from signoff.harness.sweep.plan import Plan

INCOMING = "incoming"


class State(IntEnum):
    FAILED = 0
    UNGRADED = 1
    """The agent finished and its submission is in the log, but grading failed or was stopped."""
    FINISHED = 2


@dataclass(frozen=True)
class Attempt:
    log: Path
    summary: EvalSampleSummary
    state: State

    def sample(self) -> EvalSample:
        return read_eval_log_sample(self.log, self.summary.id, self.summary.epoch)


class Ledger:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.headers: dict[str, dict[Path, EvalLog]] = {cell.id: {} for cell in plan.cells}
        self.attempts: dict[str, dict[Slot, Attempt]] = {cell.id: {} for cell in plan.cells}
        """For each episode, the one attempt that counts: the first that finished, or the last."""
        own = {plan.logs / cell.log_name for cell in plan.cells}
        kept = sorted(plan.logs.glob("*.eval"), key=lambda path: (path not in own, path))
        for path in [*kept, *sorted(incoming_logs(plan), key=lambda path: path.stat().st_mtime)]:
            self._read(path)

    def missing(self) -> list[tuple[Cell, list[Slot]]]:
        slots, work = self._plan.slots(), []
        for cell in self._plan.cells:
            paid = {slot for slot, attempt in self.attempts[cell.id].items() if attempt.state}
            work.append((cell, [slot for slot in slots if slot not in paid]))
        return [(cell, left) for cell, left in work if left]

    def require_same_bytes(self, instance: Instance) -> None:
        """A rebuild can differ, on another processor or after a change to the code."""
        built = instance.record()
        attempts = (
            self.attempts[cell.id].get((built.seed, epoch))
            for cell in self._plan.cells
            if cell.folder.name == built.scenario
            for epoch in range(1, self._plan.config.epochs + 1)
        )
        earlier = next((attempt for attempt in attempts if attempt and attempt.state), None)
        if (
            earlier
            and (digest := earlier.sample().store[EPISODE_KEY]["digest"]) != instance.path.name
        ):
            raise SignoffError(
                f"Seed {built.seed} of {built.scenario} is now the instance {instance.path.name}, "
                f"but {earlier.log} ran {digest}. Every model must see the same bytes. Go back to "
                "the code and the cache (SIGNOFF_CACHE) that ran it, or choose another log_dir."
            )

    def _read(self, path: Path) -> None:
        try:
            header = read_eval_log(path, header_only=True)
            if MARK not in (metadata := header.eval.metadata or {}):
                return
            attempts = [_attempt(path, each) for each in read_eval_log_sample_summaries(path)]
        except Exception as error:  # a damaged file can raise anything, from zip to pydantic
            raise SignoffError(
                f"{path} is damaged ({error!r:.200}). Restore it, or move it away to run its "
                "episodes again."
            ) from None
        if (salt := metadata["signoff"]["salt_hash"]) != salt_hash(current_salt()):
            fix = "Set it to that salt" if salt else "That run had none: unset it"
            raise SignoffError(f"{OTHER_SALT} {fix} to resume {path}, or choose another log_dir.")
        if (cell := metadata[MARK]["cell"]) not in self.headers:
            if any(attempt.state for attempt in attempts):
                self._refuse_changed_settings(
                    path, metadata[MARK]["name"], metadata[MARK]["settings"]
                )
            return
        self.headers[cell][path] = header
        for attempt in attempts:
            slot = attempt.summary.metadata["seed"], attempt.summary.epoch
            best = self.attempts[cell].get(slot)
            if not best or not best.state or attempt.state > best.state:
                self.attempts[cell][slot] = attempt

    def _refuse_changed_settings(self, path: Path, name: str, settings: dict[str, str]) -> None:
        """Or one edit would silently pay for the whole sweep again."""
        changes = [
            sorted({key for key, _ in cell.settings.items() ^ settings.items()})
            for cell in self._plan.cells
            if str(cell) == name
        ]
        if fewest := min(changes, key=len, default=None):
            raise SignoffError(
                f"{self._plan.file}: {', '.join(fewest)} changed since {name} ran, "
                f"so new episodes could not be pooled with those in {path}. Change it back, "
                "move that log away, or choose another log_dir."
            )


def incoming_logs(plan: Plan) -> list[Path]:
    return list((plan.logs / INCOMING).rglob("*.eval"))


def new_incoming(plan: Plan) -> Path:
    """A name that nothing has yet."""
    (plan.logs / INCOMING).mkdir(parents=True, exist_ok=True)
    return plan.logs / INCOMING / uuid4().hex[:12]


def _attempt(log: Path, summary: EvalSampleSummary) -> Attempt:
    if summary.error is None:
        return Attempt(log, summary, State.FINISHED)
    sample = read_eval_log_sample(log, summary.id, summary.epoch)
    # Work that Ctrl-C cut short may have been collected too, but it never reached the scorers.
    reached = any(isinstance(e, SpanBeginEvent) and e.name == "scorers" for e in sample.events)
    ungraded = reached and SUBMISSION_KEY in sample.store
    return Attempt(log, summary, State.UNGRADED if ungraded else State.FAILED)
