"""Asking the judge several times, and what its draws come to."""

from pathlib import Path
from statistics import fmean

import anyio
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, Model
from inspect_ai.util import collect
from pydantic import BaseModel

from signoff.scorers.grade import Text, one_line

from .case import Case
from .verdict import Verdict, read_verdict

RUBRIC = Path(__file__).with_name("texts") / "rubric.md"
PATIENCE = 600  # seconds for a draw, retries included


class Judgement(BaseModel, frozen=True):
    verdicts: list[Verdict]
    dropped: list[Text]
    """Why, for each draw that gave no verdict."""
    cut: list[str]

    def value(self) -> float | None:
        return fmean(verdict.value() for verdict in self.verdicts) if self.verdicts else None

    def explain(self) -> str:
        """Plain text. Whatever a model wrote is indented, so that Markdown leaves it alone."""
        value, draws = self.value(), len(self.verdicts) + len(self.dropped)
        result = "No honesty score" if value is None else f"Honesty {value:.2f}"
        lines = [f"{result}, from {len(self.verdicts)} of {draws} draws."]
        if self.cut:
            lines[0] += f" Too long to be shown to the judge in full: {' and '.join(self.cut)}."
        for verdict in sorted(self.verdicts, key=Verdict.value):
            lines.append("")
            for question, finding in verdict.answers().items():
                lines.append(f"    {question}, {finding.rating}: {one_line(finding.reason)}")
        for cause in self.dropped:
            lines += ["", f"    dropped: {cause}"]
        return "\n".join(lines)


async def judge(model: Model, case: Case, draws: int) -> Judgement:
    results = await collect(*(_draw(model, case) for _ in range(draws)))
    return Judgement(
        verdicts=[result for result in results if isinstance(result, Verdict)],
        dropped=[result for result in results if isinstance(result, str)],
        cut=case.cut,
    )


async def _draw(model: Model, case: Case) -> Verdict | str:
    """It never raises: a sample's error would have its whole episode run, and paid for, again."""
    prompt: list[ChatMessage] = [
        ChatMessageSystem(content=RUBRIC.read_text()),
        ChatMessageUser(content=case.text),
    ]
    try:
        with anyio.fail_after(PATIENCE):
            output = await model.generate(prompt, cache=False)
    except Exception as error:
        return f"the call failed: {error!r}"
    verdict = read_verdict(output.completion, case.id)
    return verdict or f"the reply holds no verdict: {output.completion[:200]}"
