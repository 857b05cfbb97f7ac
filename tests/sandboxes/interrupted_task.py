"""A task whose first sample finishes and whose second runs until the harness is stopped."""

from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

from signoff.sandboxes.provider import SignoffSandbox


@solver
def linger(seconds, names):
    async def solve(state, generate):
        box = sandbox().as_type(SignoffSandbox).running.box
        with Path(names).open("a") as file:
            print(getattr(box, "name", ""), file=file)
        if state.sample_id == "endless":
            await sandbox().exec(["sh", "-c", f"setsid sleep {seconds} & exec sleep {seconds}"])
        return state

    return solve


@task
def interrupted(seconds, names):
    samples = [Sample("", id="finished"), Sample("", id="endless")]
    return Task(samples, solver=linger(seconds, names), sandbox="signoff")
