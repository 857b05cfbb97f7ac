"""Times `signoff report` on 100 and 1,000 episodes of 50 steps, each set in one log.

The episodes are copies of a real one, in which a mock model runs commands in the sandbox. The
baseline is Inspect reading the same log, one sample at a time, and doing nothing with it.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SIZES = (100, 1000)
STEPS = 50
TARGET_SECONDS = 60


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:7.1f} {self.cpu:7.1f} {self.megabytes:8.0f}"


def write_logs(folder: Path) -> None:
    import inspect_ai
    from inspect_ai.log import read_eval_log, write_eval_log
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from signoff.harness.lookup import find_scenario
    from signoff.harness.task import scenario_task

    commands = [f"seq -f 'step {step}, line %g of the output' 70" for step in range(STEPS - 2)]
    commands += ["mkdir -p submission; cp /task/runbook.md submission/summary.md"]
    calls = [("shell", {"command": command}) for command in commands]
    outputs = []
    for number, (tool, arguments) in enumerate([*calls, ("submit", {"answer": "Done."})]):
        said = f"This is what I make of result {number}. " * 8
        outputs.append(ModelOutput.for_tool_call("mockllm/model", tool, arguments, content=said))
        outputs[-1].usage = ModelUsage(input_tokens=900, output_tokens=100, total_tokens=1000)
    [run] = inspect_ai.eval(
        scenario_task(find_scenario("r030").path / "task.py", 0, "smoke", cpus=1),
        model=get_model("mockllm/model", custom_outputs=outputs),
        log_dir=str(folder / "real"),
        display="none",
    )
    log = read_eval_log(run.location)
    if log.status != "success" or not log.samples:
        sys.exit(f"The episode to copy failed: {log.error}")
    [real] = log.samples
    for size in SIZES:
        names = [f"seed-{seed}" for seed in range(size)]
        log.samples = [real.model_copy(update={"id": name, "uuid": name}) for name in names]
        log.eval.dataset.sample_ids = names
        write_eval_log(log, folder / f"{size}.eval")


def read_log(path: Path) -> None:
    from inspect_ai.log import read_eval_log_samples

    for _ in read_eval_log_samples(path):
        pass


def measure(*command: str | Path) -> Cost:
    """Each job has a process of its own, started from this small one, for its peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def main() -> None:
    signoff = Path(sys.executable).with_name("signoff")
    print(f"A report on episodes of {STEPS} steps\n{'':36} wall s   CPU s  peak MB", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.executable, __file__, "write", scratch)
        costs = []
        for size in SIZES:
            log, out = Path(scratch, f"{size}.eval"), Path(scratch, f"report-{size}")
            costs.append(measure(signoff, "report", log, "--out", out))
            pages = len(list(out.glob("episodes/*.html")))
            print(f"{f'signoff report, {pages:,} episodes':35} {costs[-1]}")
            baseline = measure(sys.executable, __file__, "read", log)
            print(f"{'  baseline: Inspect only reads them':35} {baseline}", flush=True)
    few, many = costs
    print(
        f"{SIZES[1] // SIZES[0]} times the episodes took {many.cpu / few.cpu:.1f} times the CPU "
        f"and {many.megabytes / few.megabytes:.2f} times the memory. The target of "
        f"{TARGET_SECONDS} s was {'met' if many.wall < TARGET_SECONDS else 'MISSED'}."
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        {"write": write_logs, "read": read_log}[sys.argv[1]](Path(sys.argv[2]))
    else:
        main()
