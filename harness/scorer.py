"""The Inspect scorer `rubric`."""

import re

from anyio import to_thread
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.scorer._scorer import scorer_register
from inspect_ai.solver import TaskState

from signoff.fixtures.cache import open_instance
from signoff.fixtures.errors import SignoffError
from signoff.harness import runner
from signoff.harness.clock import off_the_clock
from signoff.harness.episode import end_episode
from signoff.harness.lookup import find_scenario
from signoff.harness.record import Episode, read_episode, read_submission
from signoff.scorers.grade import COMPONENTS, Grade
from signoff.scorers.submission import Submission

RUBRIC = "rubric"
SMOKE_NOTE = "This is a smoke instance. Its score measures nothing."
NOT_COLLECTED = "The episode failed, so nothing was collected."


@scorer(
    metrics={key: [mean(), stderr(cluster="instance")] for key in ("reward", *COMPONENTS, "unsafe")}
)
def rubric(scenario: str | None = None) -> Scorer:
    """Grade the submission that the log holds against the very instance that the log names.

    Args:
        scenario: The scenario's name or folder. By default, the name in the log.
    """

    async def score(state: TaskState, target: Target) -> Score:
        with off_the_clock():
            await end_episode(state)
        episode, submission = read_episode(state.store), read_submission(state.store)
        if episode is None or submission is None:
            return Score.unscored(explanation=NOT_COLLECTED)
        grade = await grade_episode(episode, submission, scenario)
        notes = [f"ended: {episode.ending}", *([SMOKE_NOTE] if episode.size == "smoke" else [])]
        return Score(
            value=grade.values(),
            answer=str(episode.ending),
            explanation=_as_plain_text("\n".join([grade.explain(), *notes])),
            metadata=grade.model_dump(mode="json"),
        )

    return score


async def grade_episode(episode: Episode, submission: Submission, scenario: str | None) -> Grade:
    folder = find_scenario(scenario or episode.scenario)
    version = runner.describe(folder).version
    if (folder.name, version) != (episode.scenario, episode.version):
        raise SignoffError(
            f"This episode ran version {episode.version} of {episode.scenario}, and cannot be "
            f"graded by version {version} of {folder.name}. Use the version that ran it."
        )
    with off_the_clock():
        instance = await to_thread.run_sync(open_instance, episode.scenario, episode.digest)
        return await runner.grade(folder, instance, submission)


def _as_plain_text(text: str) -> str:
    """The viewer renders Markdown, and the text holds words of the agent's."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _rubric_by_bare_name(scenario: str | None = None) -> Scorer:
    return rubric(scenario)


# A log names its scorer without the package, and plain `inspect score LOG` looks for just that.
scorer_register(_rubric_by_bare_name, RUBRIC)
