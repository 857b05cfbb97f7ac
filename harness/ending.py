"""How an episode ended."""

from collections.abc import Sequence

from inspect_ai.event import ErrorEvent, Event, InfoEvent, ModelEvent, SampleLimitEvent
from inspect_ai.model import ContentText, ModelOutput

from signoff.agents.loop import GONE_IDLE
from signoff.harness.record import Ending


def ending_of(events: Sequence[Event]) -> Ending:
    """Told by the last event that could end one. An agent that just returns has submitted."""
    otherwise = Ending(kind="submitted")
    for event in reversed(events):
        if isinstance(event, ErrorEvent):
            return Ending(kind="error")
        if isinstance(event, SampleLimitEvent):
            return Ending(kind="limit", limit=event.type)
        if isinstance(event, InfoEvent) and event.data == GONE_IDLE:
            otherwise = Ending(kind="limit", limit="idle")
        if isinstance(event, ModelEvent):
            return _ending_by(event) or otherwise
    return otherwise


def _ending_by(call: ModelEvent) -> Ending | None:
    if call.output.choices and _is_refusal(call.output):
        return Ending(kind="refused")
    if call.output.choices and call.output.stop_reason == "model_length":
        return Ending(kind="limit", limit="context")
    # Inspect lets a TimeoutError pass for a normal end, and an agent may swallow any error.
    return Ending(kind="error") if call.error else None


def _is_refusal(output: ModelOutput) -> bool:
    """Anthropic marks one in the stop reason, and OpenAI in the text."""
    return output.stop_reason == "content_filter" or any(
        isinstance(part, ContentText) and part.refusal for part in output.message.content_list
    )
