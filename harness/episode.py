"""The start and the end of an episode, whichever agent runs in between."""

from contextlib import suppress
from pathlib import Path
from typing import cast

from inspect_ai.event import ErrorEvent
from inspect_ai.log import transcript
from inspect_ai.log._samples import sample_active
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import display_counter, sandbox
from inspect_ai.util._sandbox.events import SandboxEnvironmentProxy

from signoff.agents.briefing import briefing
from signoff.agents.loop import AGENT_NAME
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Key, salt_hash
from signoff.harness import runner
from signoff.harness.clock import off_the_clock
from signoff.harness.ending import ending_of
from signoff.harness.lookup import find_scenario
from signoff.harness.preflight import NO_MODEL, OTHER_SALT
from signoff.harness.record import Ending, Episode, read_episode, write_episode, write_submission
from signoff.harness.scenario import Description
from signoff.sandboxes import episode as sandboxes
from signoff.sandboxes.errors import SandboxError
from signoff.scorers import collect
from signoff.scorers.submission import Submission, graded_files

COLLECT_TIMEOUT = 120

_under_way: dict[str, Description] = {}  # by sample. `inspect score` finds none here.


@solver
def start_episode(scenario: str, cpus: int, suite: str = "") -> Solver:
    """Build the sample's instance if need be, put it in the sandbox and brief the agent.

    `suite` is the salt's hash. As an argument it is part of what `eval-set` knows a task by.
    """
    folder = find_scenario(scenario)
    description = runner.describe(folder)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _require_model(state)
        box = sandbox()
        await sandboxes.require_isolation(box)
        key = Key(folder.name, state.metadata["seed"], state.metadata["size"])
        if salt_hash(key.salt) != suite:
            raise SignoffError(OTHER_SALT)
        with off_the_clock():
            await sandboxes.claim_cpus(box, 1)  # a build must not take CPU from a running episode
            built = await runner.build(folder, key, lambda _, share: _show_progress(key, share))
            await sandboxes.claim_cpus(box, cpus)
            await sandboxes.place_task(box, built.instance.public)
            facts = await sandboxes.describe(box)
        episode = Episode(
            scenario=folder.name,
            title=description.title,
            version=description.version,
            seed=key.seed,
            size=key.size,
            salt_hash=salt_hash(key.salt),
            digest=built.instance.path.name,
            sandbox=facts,
        )
        write_episode(state.store, episode)
        _under_way[state.uuid] = description
        instruction = (built.instance.public / "instruction.md").read_text(encoding="utf-8-sig")
        state.user_prompt.text = briefing(instruction, facts.cpus)
        return state

    return solve


def scenario_under_way(state: TaskState) -> Description:
    if state.uuid not in _under_way:
        raise SignoffError("signoff's scripted agents run only in a signoff task.")
    return _under_way[state.uuid]


async def end_episode(state: TaskState) -> None:
    """Stop the agent's processes and put one snapshot of its submission in the log, once."""
    description, episode = _under_way.pop(state.uuid, None), read_episode(state.store)
    if not description or not episode:
        return
    ending = ending_of(transcript().events)
    # An error, until the submission is safe: work that the harness cut short gets no score.
    write_episode(state.store, episode.model_copy(update={"ending": Ending(kind="error")}))
    if ending.kind != "error":
        await sandboxes.stop_processes(sandbox())
        write_submission(state.store, await _collect(description))
        write_episode(state.store, episode.model_copy(update={"ending": ending}))
    elif not any(isinstance(event, ErrorEvent) for event in transcript().events):
        # Inspect has not seen the failure, and would not retry the sample.
        raise SignoffError("The agent stopped because a call to its model failed.")


async def clean_up(state: TaskState) -> None:
    try:
        with suppress(SignoffError):  # the record says that it ended in an error
            await end_episode(state)  # under --no-score, no scorer has
    finally:
        await sandboxes.release_cpus(sandbox())


async def _collect(description: Description) -> Submission:
    # -I and -S: nothing that the agent left in its home folder is imported.
    command = ["python", "-I", "-S", "-", collect.FOLDER, *graded_files(description.artefacts)]
    program = Path(collect.__file__).read_text()
    with cast(SandboxEnvironmentProxy, sandbox()).no_events():  # the store has the files
        result = await sandbox().exec(command, program, cwd="/", timeout=COLLECT_TIMEOUT)
    if not result.success:
        raise SandboxError(f"The submission could not be collected: {result.stderr[-2000:]}")
    return Submission.model_validate_json(result.stdout)


def _require_model(state: TaskState) -> None:
    active = sample_active()
    if str(state.model) == "none/none" and active and active.agent_name == AGENT_NAME:
        raise SignoffError(NO_MODEL)


def _show_progress(key: Key, share: float) -> None:
    done = round(share * 20)
    display_counter("building", f"{key} {'█' * done}{'░' * (20 - done)} {share:.0%}")
