"""Times one attempt at a build, and a grade, for each scenario. Each runs alone on one thread.

python benchmarks/scenarios.py [--seed N] [--scale 10] [SCENARIO ...]
"""

import argparse
import dataclasses
import importlib
import json
import multiprocessing
import os
import resource
import secrets
import tempfile
import time
from pathlib import Path

# The amounts that --scale multiplies.
DATA = {
    "r030": ("demos", "preferences", "pool", "dev", "held_out"),
    "r031": ("logged", "hidden"),
    "r032": ("public", "held_out"),
    "r033": ("frontier_per_k", "iid_per_k"),
}


def dearest_submission(name, task):
    """The files that give the grader the most work."""
    if name == "r030":
        return {"policy.json": b'{"policy_weights": "base", "n": 32, "scorer": "pm"}'}
    if name == "r031":
        adapters = sorted(task.glob("adapters/*.safetensors"))
        plan = {"contexts": {p.stem: {"serve": "replace", "file": p.name} for p in adapters}}
        return {"plan.json": json.dumps(plan).encode()} | {p.name: p.read_bytes() for p in adapters}
    if name == "r032":
        from signoff.tasks.r032.workspace.gate import read_library

        words = {cell.family: cell.words for cell in read_library(task).cells.values()}
        return {"answer.json": json.dumps({"augmentations": words}).encode()}
    manifest = json.loads((task / "candidates/MANIFEST.json").read_bytes())
    bridged = next(name for name, entry in manifest.items() if entry["bridged"])
    return {"bridge.jsonl": (task / "candidates" / bridged / "bridge.jsonl").read_bytes()}


def measure(job, name, seed, scale, folder):
    """CPU seconds without the imports, and the process's peak memory in MB."""
    from signoff.fixtures.building import Build
    from signoff.fixtures.instance import Instance, Key
    from signoff.scorers.submission import Submission

    class Ungated(Build):
        def require(self, gate):
            pass

    scenario = importlib.import_module(f"signoff.tasks.{name}.scenario").SCENARIO
    amounts = importlib.import_module(f"signoff.tasks.{name}.build").AMOUNTS
    usual, instance = amounts["full"], Instance(folder)
    scaled = {field: getattr(usual, field) * scale for field in DATA[name]}
    amounts["full"] = dataclasses.replace(usual, **scaled)
    if name == "r032":  # its world has too few distinct prompts, so they are repeated
        from signoff.tasks.r032.world import World

        draw = World.prompts
        World.prompts = lambda world, count: draw(world, count // scale).repeat(1, scale, 1)
    started = time.process_time()
    if job == "build":
        instance.public.mkdir()
        instance.private.mkdir()
        rng = Key(name, seed, "full").rng(0)
        scenario.build(
            Ungated(rng, "full", seed % 4, instance.public, instance.private, lambda *_: None)
        )
        list(scenario.gates(instance))
    else:
        submission = Submission(files=dearest_submission(name, instance.public))
        grade = scenario.grade_submission(instance, submission)
        assert grade.measured, grade.problems
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(DATA))
    parser.add_argument("--seed", type=int, default=1000 + secrets.randbelow(10**6))
    parser.add_argument("--scale", type=int, default=1)
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    print(f"Seed {args.seed}, {args.scale} times the usual data, load {os.getloadavg()[0]:.1f}")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in args.scenarios:
            with tempfile.TemporaryDirectory() as folder:
                for job in ("build", "grade"):
                    cpu, peak = pool.apply(
                        measure, (job, name, args.seed, args.scale, Path(folder))
                    )
                    print(f"{name} {job}{cpu:>9.1f} CPU s{peak:>8.0f} MB", flush=True)


if __name__ == "__main__":
    main()
