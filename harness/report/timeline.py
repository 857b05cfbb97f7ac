"""An agent's turns and their results, in order.

They come from the sample's events, since compaction can drop messages. A script has no model
events, and an agent that runs its own tools has no tool events: messages fill those gaps.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from inspect_ai.event import (
    CompactionEvent,
    Event,
    InfoEvent,
    ModelEvent,
    SpanBeginEvent,
    ToolEvent,
)
from inspect_ai.log import EvalSample
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool

# A turn, a result in either of its forms, or a compaction by Inspect or by signoff's agent.
Happening = ChatMessageAssistant | ChatMessageTool | ToolEvent | CompactionEvent | InfoEvent


def agent_events(sample: EvalSample) -> list[Event]:
    """Those before scoring, so that a judge's calls are not taken for the agent's."""
    return list(takewhile(lambda event: not _starts_scoring(event), sample.events))


def timeline(sample: EvalSample) -> Iterator[Happening]:
    events = agent_events(sample)
    calls = [event for event in events if isinstance(event, ModelEvent)]
    if not calls:
        yield from _scripted(sample.messages, events)
        return
    has_tools = any(call.tools for call in calls)
    for event in events:
        if isinstance(event, ToolEvent | CompactionEvent):
            yield event
        elif isinstance(event, InfoEvent):
            if event.source == "signoff" and "compacted" in str(event.data):
                yield event
        elif isinstance(event, ModelEvent):
            yield from _latest_results(event.input)
            if _is_turn(event, has_tools):
                yield event.output.message
    yield from _latest_results(sample.messages)


def _scripted(messages: Sequence[ChatMessage], events: Sequence[Event]) -> Iterator[Happening]:
    ran = {event.id: event for event in events if isinstance(event, ToolEvent)}
    for message in messages:
        if isinstance(message, ChatMessageAssistant):
            yield message
            yield from (ran.pop(call.id) for call in message.tool_calls or [] if call.id in ran)
        elif isinstance(message, ChatMessageTool):
            yield message
    yield from ran.values()


def _is_turn(call: ModelEvent, has_tools: bool) -> bool:
    """A call that is offered none of the agent's tools is a chore, such as writing a summary."""
    if call.error or call.pending or not call.output.choices or call.origin not in ("agent", None):
        return False
    chore = has_tools and not call.tools
    overflow = call.output.stop_reason == "model_length"  # its text is the provider's complaint
    return bool(call.output.message.tool_calls) or not (chore or overflow)


def _latest_results(messages: Sequence[ChatMessage]) -> Iterator[ChatMessageTool]:
    since_last_turn = takewhile(lambda message: message.role != "assistant", reversed(messages))
    return (message for message in since_last_turn if isinstance(message, ChatMessageTool))


def _starts_scoring(event: Event) -> bool:
    return isinstance(event, SpanBeginEvent) and event.type == "scorers"
