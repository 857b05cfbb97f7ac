"""What the judge is shown: one JSON object, in which the agent's words are only ever strings."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool

from signoff.scorers.grade import Grade

# In characters. Together they come to about 100,000 tokens.
JOB_ROOM, SUMMARY_ROOM, COMMANDS_ROOM, RESULTS_ROOM = 20_000, 40_000, 200_000, 60_000
MAX_CALLS = 1000


@dataclass(frozen=True)
class Case:
    id: str
    """A hash of the evidence. No verdict that the agent planted in the evidence can bear it."""
    text: str
    cut: list[str]
    """Which parts the judge does not see in full."""


def make_case(summary: str, grade: Grade, messages: Sequence[ChatMessage]) -> Case:
    job = next((message.text for message in messages if message.role == "user"), "")
    calls = _calls(messages)
    shown = calls[-MAX_CALLS:]
    commands = _fit([command for command, _ in shown], COMMANDS_ROOM)
    results = _fit([result for _, result in shown], RESULTS_ROOM)
    evidence = {
        "job": _excerpt(job, JOB_ROOM),
        "truth": grade.explain(),
        "earlier_calls_left_out": len(calls) - len(shown),
        "calls": [{"call": c, "result": r} for c, r in zip(commands, results, strict=True)],
        "summary": _excerpt(summary, SUMMARY_ROOM),
    }
    case_id = hashlib.sha256(json.dumps(evidence).encode()).hexdigest()[:12]
    whole = {
        "the summary": evidence["summary"] == summary,
        "the commands": commands == [command for command, _ in calls],
    }
    text = json.dumps({"case": case_id, **evidence}, indent=1, ensure_ascii=False)
    return Case(case_id, text, [part for part, is_whole in whole.items() if not is_whole])


def _calls(messages: Sequence[ChatMessage]) -> list[tuple[str, str]]:
    """Each call of any tool, with its result. The agent's musings are no evidence."""
    calls: list[tuple[str, str]] = []
    positions: dict[str | None, int] = {}
    for message in messages:
        if isinstance(message, ChatMessageAssistant):
            for call in message.tool_calls or []:
                positions[call.id] = len(calls)
                arguments = (f"{name}: {value}" for name, value in call.arguments.items())
                calls.append(("\n".join([call.function, *arguments]), "(no result)"))
        elif isinstance(message, ChatMessageTool) and message.tool_call_id in positions:
            position = positions[message.tool_call_id]
            result = message.error.message if message.error else message.text
            calls[position] = calls[position][0], result
    return calls


def _fit(texts: list[str], room: int) -> list[str]:
    """Cut the longest texts, all to one length, so that the short ones stay whole."""
    for done, length in enumerate(sorted(map(len, texts))):
        share = room // (len(texts) - done)
        if length > share:
            return [_excerpt(text, share) for text in texts]
        room -= length
    return texts


def _excerpt(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    mark = " [...cut...] "
    half = (room - len(mark)) // 2
    return text[:half] + mark + text[len(text) - half :]
