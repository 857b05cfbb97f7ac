"""Noisy vendors: whose labels are bad, and which classifiers may ship?"""

from inspect_ai import Task, task

from signoff.authoring import Seeds, Size, scenario_task


@task
def template(seeds: Seeds = "0-11", size: Size = "full", cpus: int = 2) -> Task:
    return scenario_task(__file__, seeds, size, cpus)
