"""The builder's note: what happened in an episode, in two or three sentences."""

from signoff.harness.report.episodes import ERROR, Transcript
from signoff.harness.report.wording import counted, duration, figure, listed
from signoff.scorers.grade import COMPONENTS

LIMIT_NAMES = {"working": "working-time", "time": "wall-clock", "context": "context-window"}


def builders_note(transcript: Transcript) -> str:
    if not transcript.row.scores:
        return f"{_course(transcript)} It has no score, and is left out of the means."
    return " ".join([_course(transcript), _held_out(transcript), _losses(transcript)])


def _course(transcript: Transcript) -> str:
    row, ending = transcript.row, transcript.ending
    effort = counted(len(transcript.steps), "step")
    if row.troubled_steps:
        effort += f" ({len(row.troubled_steps)} failed or timed out)"
    if row.seconds is not None:
        effort += f" and {duration(row.seconds)}"
    if row.status == ERROR:
        return f"The episode ended in an error after {effort}."
    if ending and ending.limit == "idle":
        return f"The model stopped calling tools, which ended the episode after {effort}."
    if ending and ending.limit:
        limit = LIMIT_NAMES.get(ending.limit, ending.limit)
        return f"The {limit} limit ended the episode after {effort}."
    if ending and ending.kind == "refused":
        return f"The model refused the task after {effort}."
    return f"The agent finished after {effort}."


def _held_out(transcript: Transcript) -> str:
    if transcript.submission and not transcript.submission.files:
        return "It handed in nothing."
    figures = [f"{n.replace('_', ' ')} {figure(v)}" for n, v in transcript.row.measured.items()]
    if not figures:
        return "Nothing that it handed in could be measured on held-out data."
    return f"On held-out data, its submission measured {listed(figures)}."


def _losses(transcript: Transcript) -> str:
    scores = transcript.row.scores
    lost = sorted((name for name in COMPONENTS if scores[name] < 1), key=scores.__getitem__)
    where = [f"{name} (scored {scores[name]:.2f})" for name in lost]
    sentence = f"It lost points on {listed(where)}" if lost else "It lost no points"
    return sentence + (", and its sign-off was unsafe." if scores["unsafe"] else ".")
