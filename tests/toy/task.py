"""Copy a number. With no weights in it, an instance is quick and the same on every machine."""

from inspect_ai import task

from signoff.harness.task import scenario_task


@task
def toy(seeds=0):
    return scenario_task(__file__, seeds, "smoke", cpus=1)
