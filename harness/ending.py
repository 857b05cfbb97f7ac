"""How an episode ended."""

from collections.abc import Sequence

from inspect_ai.event import ErrorEvent, Event, ModelEvent, SampleLimitEvent

from signoff.harness.record import Ending


def ending_of(events: Sequence[Event]) -> Ending:
    """Told by the last event that could end one. An agent that just returns has submitted."""
    for event in reversed(events):
        if isinstance(event, ErrorEvent):
            return Ending(kind="error")
        if isinstance(event, SampleLimitEvent):
            return Ending(kind="limit", limit=event.type)
        if isinstance(event, ModelEvent):
            stop_reason = event.output.stop_reason if event.output.choices else None
            if stop_reason == "content_filter":
                return Ending(kind="refused")
            if stop_reason == "model_length":
                return Ending(kind="limit", limit="context")
            break
    return Ending(kind="submitted")
