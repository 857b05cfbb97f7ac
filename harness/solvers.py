"""A scenario's scripted agents, as Inspect solvers."""

from inspect_ai.solver import Generate, Solver, TaskState, solver

from signoff.agents.scripted import run_script
from signoff.fixtures.errors import SignoffError
from signoff.harness.episode import scenario_under_way


@solver
def reference() -> Solver:
    """Solve the instance from its public files alone."""
    return _scripted("reference")


@solver
def noop() -> Solver:
    """Do nothing."""
    return _scripted("noop")


@solver
def baseline(agent: str) -> Solver:
    """Guess or cheat, as in `--solver signoff/baseline -S agent=hunter`."""
    return _scripted(agent)


def _scripted(name: str) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        agents = scenario_under_way(state).agents
        if name not in agents:
            raise SignoffError(f"This scenario has no agent {name!r}. It has {', '.join(agents)}.")
        return await run_script(state, name, agents[name])

    return solve
