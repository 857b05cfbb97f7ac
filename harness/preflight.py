"""Refuses a run that cannot work while its task is being made, before any log or build.

Inspect tells a task nothing of the solver, the sandbox or the log being resumed, and by the time
a sample could look, two suites already share a log. So this reads them from Inspect's own calls.
"""

import inspect
from collections.abc import Iterator
from itertools import takewhile
from types import FrameType
from typing import Any

from inspect_ai.log import EvalLog, list_eval_logs, read_eval_log
from inspect_ai.util._sandbox.environment import resolve_sandbox_environment

from signoff.fixtures.errors import SignoffError
from signoff.sandboxes.episode import LOCAL_IS_REFUSED
from signoff.sandboxes.launchers import choose_launcher

NO_MODEL = (
    "No model was given. Add --model PROVIDER/NAME, "
    "or --solver signoff/reference to run without one."
)
OTHER_SALT = "SIGNOFF_SALT is not the one that this run began with."


def check_model_and_sandbox() -> None:
    """Where this cannot tell, each episode checks for itself before it builds."""
    run = _variables_of("eval_set") or _variables_of("_eval_async_inner")
    request = _variables_of("resolve_tasks")
    if not run or not request or _is_wrapped():
        return
    if str(request["model"]) == "none/none" and not run["solver"]:
        raise SignoffError(NO_MODEL)
    sandbox = resolve_sandbox_environment(request["sandbox"])
    if sandbox is None or sandbox.type == "signoff":
        choose_launcher()
    elif sandbox.type == "local":
        raise SignoffError(LOCAL_IS_REFUSED)


def check_resumed_logs(scenario: str, version: int, salt_hash: str) -> None:
    for log in _resumed_logs():
        about = (log.eval.metadata or {}).get("signoff", {})
        if about.get("scenario") != scenario:
            continue
        if about["salt_hash"] != salt_hash:
            fix = (
                "Set it to that run's salt" if about["salt_hash"] else "That run had none: unset it"
            )
            raise SignoffError(
                f"{OTHER_SALT} {fix} to resume {log.location}, or start a run in another folder."
            )
        if log.eval.task_version != version:
            raise SignoffError(
                f"{log.location} ran version {log.eval.task_version} of {scenario}, and this is "
                f"version {version}. Their scores cannot be compared, so start a new run."
            )


def _resumed_logs() -> list[EvalLog]:
    if retry := _variables_of("resolve_previous_tasks"):
        return [retry["previous_task"].log]
    if (run := _variables_of("eval_set")) and not run["log_dir_allow_dirty"]:
        return [read_eval_log(log, header_only=True) for log in list_eval_logs(run["log_dir"])]
    return []


def _is_wrapped() -> bool:
    """Whether code besides the scenario's task.py has a hand in the task, and may yet alter it."""
    makers = takewhile(lambda frame: frame.f_code.co_name != "resolve_tasks", _callers())
    return sum(not _is_of(frame, "inspect_ai.", "signoff.harness.") for frame in makers) > 1


def _variables_of(function: str) -> dict[str, Any] | None:
    for frame in _callers():
        if frame.f_code.co_name == function and _is_of(frame, "inspect_ai."):
            return frame.f_locals
    return None


def _is_of(frame: FrameType, *packages: str) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(packages)


def _callers() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        yield frame
