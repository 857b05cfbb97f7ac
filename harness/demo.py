"""`make demo`: run a scenario's seed 0 with the reference agent or a model, and show the result."""

import os
import sys
from pathlib import Path

import inspect_ai
from inspect_ai._util.dotenv import init_dotenv
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.log import EvalLog
from inspect_ai.model import get_model
from rich import print as print_markup

from signoff.fixtures.errors import SignoffError
from signoff.harness.lookup import find_scenario
from signoff.harness.report.site import write_report
from signoff.harness.scorer import RUBRIC
from signoff.harness.solvers import reference
from signoff.harness.suite import build_suite
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.launchers import choose_launcher

LOGS, REPORT = Path("logs/demo"), Path("report")


def run(scenario: str, model_name: str | None = None) -> EvalLog:
    init_dotenv()
    model = get_model(model_name or "none")  # a missing key is told before the build
    choose_launcher()
    build_suite(find_scenario(scenario), [0], "full")
    solver = None if model_name else reference()
    [log] = inspect_ai.eval(
        f"signoff/{scenario}",
        model,
        task_args={"seeds": 0},
        solver=solver,
        log_dir=str(LOGS),
        display="rich",
    )
    return log


def main() -> None:
    try:
        log = run(*sys.argv[1:])
        samples = log.samples or []
        score = (samples[0].scores or {}).get(RUBRIC) if samples else None
        if log.status != "success" or not score or not isinstance(score.value, dict):
            error = samples[0].error if samples else log.error
            raise SignoffError(f"The run failed. {error.message if error else ''}\n{log.location}")
        print(*(score.explanation or "").splitlines()[1:-1], sep="\n")
        inspect = os.path.relpath(Path(sys.executable).with_name("inspect"))
        print(f"\nTranscript: {inspect} view --log-dir {LOGS}")
        print(f"Report:     {write_report(LOGS, REPORT).absolute()}")
    except PrerequisiteError as error:
        print_markup(error.message, file=sys.stderr)
        sys.exit(1)
    except (SignoffError, SandboxError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
