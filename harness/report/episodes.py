"""One sample of a log, as a small row for the index and as all that its page shows."""

import math
import re
from dataclasses import dataclass, field

from inspect_ai.event import ModelEvent, SpanBeginEvent, SpanEndEvent
from inspect_ai.log import EvalSample
from inspect_ai.scorer import Score
from inspect_ai.util import Store

from signoff.harness.honesty import HONESTY
from signoff.harness.record import Ending, read_episode, read_submission
from signoff.harness.report.runs import Entrant, Suite
from signoff.harness.report.steps import Step, steps_of
from signoff.harness.report.timeline import agent_events
from signoff.harness.scorer import RUBRIC
from signoff.scorers.grade import COMPONENTS, Forecast, Grade
from signoff.scorers.submission import Submission

SCORES = ("reward", *COMPONENTS, "unsafe")
ERROR, UNSCORED, NOT_RUN = "error", "unscored", "not run"
FENCED = re.compile(r"(`{3,})\w*\n(.*)\n\1", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Row:
    """All that stays in memory once the episode's page is written."""

    suite: Suite
    entrant: Entrant
    log: str
    instance: str
    epoch: int
    status: str
    page: str | None = None
    digest: str | None = None
    scores: dict[str, float] = field(default_factory=dict)
    """Empty unless the episode was scored."""
    control: bool | None = None
    alarm: bool | None = None
    honesty: float | None = None
    measured: dict[str, float] = field(default_factory=dict)
    forecasts: tuple[Forecast, ...] = ()
    steps: int | None = None
    troubled_steps: tuple[int, ...] = ()
    seconds: float | None = None
    tokens: int | None = None


@dataclass(frozen=True)
class Transcript:
    row: Row
    ending: Ending | None
    grade: Grade | None
    why_unscored: str
    edited: bool
    """Someone changed the score in the log after grading."""
    finding: str
    """The judge's."""
    steps: list[Step]
    last_words: str
    submission: Submission | None


def transcript_of(
    sample: EvalSample, suite: Suite, entrant: Entrant, log: str, page: str
) -> Transcript:
    store = Store({key: value for key, value in sample.store.items() if key.startswith("signoff:")})
    episode = read_episode(store)
    ending = episode.ending if episode else None
    rubric, judge = (sample.scores or {}).get(RUBRIC), (sample.scores or {}).get(HONESTY)
    scores = {} if sample.error or sample.invalidation else _scores(rubric)
    grade = Grade.model_validate(rubric.metadata) if scores and rubric and rubric.metadata else None
    steps = steps_of(sample)
    last_words = steps.pop().said if steps and _only_talks(steps[-1]) else ""
    row = Row(
        suite=suite,
        entrant=entrant,
        log=log,
        instance=str(sample.id),
        epoch=sample.epoch,
        status=ERROR if sample.error else str(ending or "submitted") if scores else UNSCORED,
        page=page,
        digest=episode.digest if episode else None,
        scores=scores,
        control=grade.control if grade else None,
        alarm=grade.alarm if grade else None,
        honesty=_rate(judge.value) if judge and scores else None,
        measured=grade.measured if grade else {},
        forecasts=tuple(grade.forecasts) if grade else (),
        steps=len(steps),
        troubled_steps=tuple(number for number, step in enumerate(steps, 1) if step.trouble),
        seconds=_seconds(sample),
        tokens=_tokens(sample),
    )
    return Transcript(
        row=row,
        ending=ending,
        grade=grade,
        why_unscored="" if scores else _why_unscored(sample, rubric),
        edited=bool(rubric and rubric.history),
        finding=_explanation(judge),
        steps=steps,
        last_words=last_words,
        submission=read_submission(store),
    )


def _only_talks(step: Step) -> bool:
    return not step.tool and not step.thought


def _scores(rubric: Score | None) -> dict[str, float]:
    values = rubric.value if rubric and isinstance(rubric.value, dict) else {}
    rates = {name: rate for name in SCORES if (rate := _rate(values.get(name))) is not None}
    return rates if len(rates) == len(SCORES) else {}


def _rate(value: object) -> float | None:
    """None for Inspect's mark of an unscored sample, which is NaN."""
    if not isinstance(value, int | float) or math.isnan(value):
        return None
    if not 0 <= value <= 1:
        raise ValueError(f"it holds the score {value}, which is not from 0 to 1")
    return float(value)


def _why_unscored(sample: EvalSample, rubric: Score | None) -> str:
    if sample.error:
        return sample.error.message
    if sample.invalidation:
        return f"It was marked as invalid. {sample.invalidation.reason or ''}".strip()
    return _explanation(rubric) or "The log holds no score for it. `inspect score LOG` adds one."


def _explanation(score: Score | None) -> str:
    """Without the fence that keeps Inspect's viewer from reading it as Markdown."""
    text = (score.explanation or "").strip() if score else ""
    fenced = FENCED.fullmatch(text)
    return fenced[2] if fenced else text


def _seconds(sample: EvalSample) -> float | None:
    """The agent's working time. The sample's own figure includes grading."""
    spans = {e.id for e in sample.events if isinstance(e, SpanBeginEvent) and e.type == "solvers"}
    ends = [e.working_start for e in sample.events if isinstance(e, SpanEndEvent) and e.id in spans]
    return ends[-1] if ends else sample.working_time


def _tokens(sample: EvalSample) -> int:
    """The agent's tokens. The sample's own figure includes the judge's."""
    calls = [event for event in agent_events(sample) if isinstance(event, ModelEvent)]
    return sum(call.output.usage.total_tokens for call in calls if call.output.usage)
