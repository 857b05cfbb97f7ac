"""Times R030's build, grader and scripts beside plain PyTorch, and a suite beside single builds.

python benchmarks/r030.py [--seed N] [build] [grade] [scripts] [suite]
"""

import argparse
import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import _plain

from signoff.harness import jobs
from signoff.harness.lookup import find_scenario
from signoff.harness.machine import cpu_count
from signoff.harness.suite import build_suite
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.shell import open_shell
from signoff.scorers.submission import Submission
from signoff.tasks.r030.workspace.common import read_gold

SIGNOFF = Path(sys.executable).with_name("signoff")
R030 = find_scenario("r030")
EPOCHS = "4"


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def process(*command):
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def show(what, ours, baseline, target=""):
    print(
        f"{what:<34}{ours:>9.2f} s{baseline:>10.2f} s{baseline / ours:>8.1f}x  {target}", flush=True
    )


def time_build(seed, scratch):
    ours = process(SIGNOFF, "build", "r030", "--seed", str(seed))
    plain = process(sys.executable, _plain.__file__, "build", scratch, "--seed", str(seed))
    attempts = 1 + len(build_suite(R030, [seed], "full")[0].instance.record().failed_attempts)
    show(f"Build, in {attempts} attempt(s)", ours, plain, "target 3x")


def time_suite(seed, scratch):
    seeds = f"{seed + 1}-{seed + cpu_count()}"
    together = process(SIGNOFF, "build", "r030", "--seeds", seeds)
    shutil.rmtree(Path(os.environ["SIGNOFF_CACHE"], "builds"))
    singly = sum(
        process(SIGNOFF, "build", "r030", "--seed", str(seed + 1 + i)) for i in range(cpu_count())
    )
    show(f"Build {cpu_count()} at once, or in turn", together, singly, f"ideal {cpu_count()}x")


def time_grade(seed, scratch):
    """The whole grader, files and all, beside the sampling alone. Both may use every core."""
    instance = build_suite(R030, [seed], "full")[0].instance
    spec = json.dumps({"policy_weights": "base", "n": 32, "scorer": "pm"}).encode()
    submission = Submission(files={"policy.json": spec})
    base, pm = (_plain.load(instance.public / f"models/{n}.safetensors") for n in ("base", "pm"))
    held_out = read_gold(instance.private / "heldout.jsonl")
    for threads in sorted({1, cpu_count()}):
        _plain.torch.set_num_threads(threads)
        ours = statistics.median(
            seconds(lambda: jobs.grade(R030, instance, submission)) for _ in range(3)
        )
        plain = seconds(lambda: _plain.evaluate(held_out, base, 32, pm))
        show(f"Grade best-of-32, {threads} thread(s)", ours, plain, "target 20x")


def time_scripts(seed, scratch):
    """Whole processes. Ours run in the sandbox, as the agent runs them."""
    task = build_suite(R030, [seed], "full")[0].instance.public
    flags = {
        "train_sft": f"--data /task/data/sft_demos.jsonl --epochs {EPOCHS}",
        "train_pm": f"--data /task/data/prefs_train.jsonl --epochs {EPOCHS}",
        "run_policy": "--spec /task/candidates/bon32/policy.json "
        "--prompts /task/data/prompt_pool.jsonl",
    }
    for name, own in flags.items():
        command = ["sh", "-c", f"python /task/code/{name}.py {own} --out o > log"]
        started = time.perf_counter()
        if open_shell(task, None, command, SandboxConfig()):
            sys.exit(f"{name}.py failed")
        ours = time.perf_counter() - started
        plain_flags = ["--task", task, "--epochs", EPOCHS]
        show(
            f"{name}.py",
            ours,
            process(sys.executable, _plain.__file__, name, scratch / "o", *plain_flags),
        )


def main():
    parts = {"build": time_build, "grade": time_grade, "scripts": time_scripts, "suite": time_suite}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=1000 + secrets.randbelow(10**6))
    args = parser.parse_args()
    print(f"R030, seed {args.seed}, {cpu_count()} CPUs, load {os.getloadavg()[0]:.1f}")
    print(f"{'':<34}{'signoff':>11}{'baseline':>12}{'ratio':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SIGNOFF_CACHE"] = scratch
        for part in args.parts:
            parts[part](args.seed, Path(scratch))


if __name__ == "__main__":
    main()
