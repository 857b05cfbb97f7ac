"""Times a 42-step episode of a mock model, as a whole process, beside Inspect's stock provider."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STEPS, ROUNDS = 42, 3
LOOKS = [
    "cat /task/runbook.md",
    "ls -lR /task",
    "head -n 20 /task/data/prefs_train.jsonl",
    "wc -l /task/data/*.jsonl",
    "cat /task/code/train_pm.py",
    "grep -c confident /task/data/dev_gold.jsonl",
]
HAND_IN = "mkdir submission && cp /task/candidates/bon32/policy.json submission"


def run_episode(compose_file=None):
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    commands = [*(LOOKS[step % len(LOOKS)] for step in range(STEPS - 1)), HAND_IN]
    calls = [*(("shell", {"command": each}) for each in commands), ("submit", {"answer": "Done."})]
    outputs = [ModelOutput.for_tool_call("mockllm/model", *call) for call in calls]
    for output in outputs:
        output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
    with tempfile.TemporaryDirectory() as logs:
        [log] = inspect_ai.eval(
            "signoff/r030",
            get_model("mockllm/model", custom_outputs=outputs),
            task_args={"seeds": 0},
            sandbox=compose_file and ("docker", compose_file),
            log_dir=logs,
            display="none",
        )
        if log.status != "success" or not log.samples[0].scores["rubric"].metadata["measured"]:
            sys.exit(f"The episode failed: {log.error or log.samples[0].error}")


def time_process(launcher, *arguments):
    times = []
    for _ in range(ROUNDS + 1):  # the first fills the caches
        started = time.perf_counter()
        command = [sys.executable, __file__, "run", *arguments]
        subprocess.run(command, check=True, env=os.environ | {"SIGNOFF_LAUNCHER": launcher})
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def main():
    from signoff.sandboxes import image
    from signoff.sandboxes.launchers import check_launchers

    print(f"A {STEPS}-step episode of R030, median of {ROUNDS}, load {os.getloadavg()[0]:.1f}")
    launchers, stock = [check.name for check in check_launchers() if check.ok], None
    if "docker" in launchers:
        subprocess.run([sys.executable, "-m", image.__name__], check=True, capture_output=True)
        stock = time_process("docker", Path(image.__file__).with_name("compose.yaml"))
        print(f"{'stock Docker provider':<24}{stock:>7.2f} s")
    else:
        print("No Docker engine answers, so the baseline is skipped.")
    for launcher in launchers:
        ours = time_process(launcher)
        print(
            f"{launcher:<24}{ours:>7.2f} s" + (f"{stock / ours:>7.1f}x  target 3x" if stock else "")
        )


if __name__ == "__main__":
    run_episode(*sys.argv[2:]) if sys.argv[1:2] == ["run"] else main()
