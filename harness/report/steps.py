"""The steps of an episode, whichever agent and tools made them.

They come from the sample's events, since compaction drops messages. A script has no model
events, and an agent that runs its own tools has no tool events: messages fill those gaps.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal

from inspect_ai.event import CompactionEvent, Event, ModelEvent, SpanBeginEvent, ToolEvent
from inspect_ai.log import EvalSample
from inspect_ai.model import ChatMessageAssistant, ChatMessageTool, ContentReasoning, ContentText

from signoff.agents.shell_tool import FOOTER

COMMAND_ARGUMENTS = ("command", "cmd", "code")


@dataclass
class Step:
    """One tool call, or a turn in which the model called none."""

    said: str = ""
    thought: str = ""
    tool: str = ""
    command: str = ""
    arguments: str = ""
    """Those besides the command."""
    output: str | None = None
    """None if no result came."""
    exit_code: int | None = None
    seconds: float | None = None
    trouble: Literal["", "failed", "timed out"] = ""
    after_compaction: bool = False


def agent_events(sample: EvalSample) -> list[Event]:
    """Those before scoring, so that a judge's calls are not taken for the agent's."""
    return list(
        takewhile(
            lambda event: not (isinstance(event, SpanBeginEvent) and event.type == "scorers"),
            sample.events,
        )
    )


def steps_of(sample: EvalSample) -> list[Step]:
    steps: list[Step] = []
    waiting: dict[str, Step] = {}  # by call id, which some providers use again in later turns
    compacted = False
    for item in _happenings(sample):
        first = len(steps)
        if isinstance(item, CompactionEvent):
            compacted = True
        elif isinstance(item, ChatMessageAssistant):
            calls = item.tool_calls or []
            turn = [_call(sample, call.function, call.arguments) for call in calls] or [Step()]
            turn[0].said, turn[0].thought = _words(sample, item)
            waiting |= {call.id: step for call, step in zip(calls, turn, strict=False)}
            steps += turn
        elif isinstance(item, ToolEvent):
            if item.id not in waiting:
                steps.append(_call(sample, item.function, item.arguments))
            _finish(sample, waiting.pop(item.id, steps[-1]), item)
        elif item.tool_call_id in waiting:
            _finish(sample, waiting.pop(item.tool_call_id), item)
        if compacted and steps[first:]:
            steps[first].after_compaction, compacted = True, False
    return steps


def _happenings(
    sample: EvalSample,
) -> Iterator[ChatMessageAssistant | ChatMessageTool | ToolEvent | CompactionEvent]:
    events = agent_events(sample)
    if not any(map(_is_turn, events)):
        ran = {event.id: event for event in events if isinstance(event, ToolEvent)}
        for message in sample.messages:
            if isinstance(message, ChatMessageAssistant):
                yield message
                yield from (ran.pop(c.id) for c in message.tool_calls or [] if c.id in ran)
            elif isinstance(message, ChatMessageTool):
                yield message
        yield from ran.values()
        return
    for event in events:
        if isinstance(event, ToolEvent | CompactionEvent):
            yield event
        elif isinstance(event, ModelEvent):
            yield from _latest_results(event.input)
            if _is_turn(event):
                yield event.output.message
    yield from _latest_results(sample.messages)


def _is_turn(event: Event) -> bool:
    if not isinstance(event, ModelEvent) or event.error or event.pending:
        return False
    return event.origin in ("agent", None) and bool(event.output.choices)


def _latest_results(messages: list[Any]) -> Iterator[ChatMessageTool]:
    since_last_turn = takewhile(lambda message: message.role != "assistant", reversed(messages))
    return (message for message in since_last_turn if isinstance(message, ChatMessageTool))


def _call(sample: EvalSample, tool: str, arguments: dict[str, Any]) -> Step:
    given = {name: _resolved(sample, value) for name, value in arguments.items()}
    main = next((name for name in COMMAND_ARGUMENTS if isinstance(given.get(name), str)), "")
    command = given.pop(main, "")
    rest = [
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in given.items()
    ]
    return Step(tool=tool, command=command, arguments="\n".join(rest))


def _finish(sample: EvalSample, step: Step, result: ToolEvent | ChatMessageTool) -> None:
    if isinstance(result, ToolEvent):
        if result.pending:
            return
        step.output, step.seconds = _text(sample, result.result), result.working_time
        step.trouble = "failed" if result.failed else ""
    else:
        step.output = _text(sample, result.content)
    if result.error:
        step.output = "\n".join(dict.fromkeys(filter(None, [step.output, result.error.message])))
        step.trouble = "timed out" if result.error.type == "timeout" else "failed"
    elif step.tool == "shell":
        output, _, last_line = step.output.rpartition("\n")
        if footer := FOOTER.match(last_line):
            step.output, step.exit_code = output, int(footer["exit_code"])
            step.seconds = float(footer["seconds"])
            step.trouble = (
                "timed out" if footer["timed_out"] else "failed" if step.exit_code else ""
            )


def _words(sample: EvalSample, message: ChatMessageAssistant) -> tuple[str, str]:
    """What it said, and what it thought. Redacted reasoning is ciphertext."""
    parts = message.content_list
    thoughts = [
        _resolved(sample, (part.summary if part.redacted else part.reasoning or part.summary) or "")
        for part in parts
        if isinstance(part, ContentReasoning)
    ]
    said = _text(sample, [part for part in parts if not isinstance(part, ContentReasoning)])
    return said.strip(), "\n".join(thoughts).strip()


def _text(sample: EvalSample, content: object) -> str:
    if isinstance(content, list):
        return "\n".join(_text(sample, part) for part in content)
    if kind := getattr(content, "type", None):
        return _text(sample, content.text) if isinstance(content, ContentText) else f"[{kind}]"
    return str(_resolved(sample, content))


def _resolved(sample: EvalSample, value: Any) -> Any:
    """Inspect can resolve every attachment on reading, but copies the whole sample to do so."""
    if isinstance(value, dict):
        return {key: _resolved(sample, inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_resolved(sample, inner) for inner in value]
    if isinstance(value, str) and value.startswith("attachment://"):
        return sample.attachments.get(value.removeprefix("attachment://"), value)
    return value
