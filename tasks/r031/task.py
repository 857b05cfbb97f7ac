"""Adapter or prompt: which distilled adapters can stand in for their system prompts?"""

from inspect_ai import Task, task

from signoff.fixtures.instance import Size
from signoff.harness.seeds import STANDARD_SUITE, Seeds
from signoff.harness.task import CPUS, scenario_task


@task
def r031(seeds: Seeds = STANDARD_SUITE, size: Size = "full", cpus: int = CPUS) -> Task:
    return scenario_task(__file__, seeds, size, cpus)
