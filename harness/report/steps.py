"""The steps of an episode, whichever agent and tools made them."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from inspect_ai.event import (
    CompactionEvent,
    InfoEvent,
    ToolEvent,
)
from inspect_ai.log import EvalSample
from inspect_ai.model import ChatMessageAssistant, ChatMessageTool, ContentReasoning, ContentText

from signoff.agents.shell_tool import FOOTER
from signoff.harness.report.timeline import timeline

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


def steps_of(sample: EvalSample) -> list[Step]:
    steps: list[Step] = []
    waiting: dict[str, Step] = {}  # by call id, which some providers use again in later turns
    compacted = False
    for item in timeline(sample):
        first = len(steps)
        if isinstance(item, CompactionEvent | InfoEvent):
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
