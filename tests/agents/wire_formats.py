"""Replies as the Anthropic and OpenAI APIs send them, checked against their SDKs' own types."""

import json
from dataclasses import dataclass, field
from uuid import uuid4

from anthropic.types import Message
from openai.types.chat import ChatCompletion
from openai.types.responses import Response


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)  # (tool, arguments as a dict or as raw text)
    thought: str = ""
    refusal: bool = False
    input_tokens: int = 100

    def numbered_calls(self):
        for name, given in self.calls:
            yield uuid4().hex, name, given if isinstance(given, str) else json.dumps(given)


def anthropic_events(reply):
    """(a block as it starts, its deltas) for each block, as server-sent events."""
    blocks = []
    if reply.thought:
        deltas = [
            {"type": "thinking_delta", "thinking": reply.thought},
            {"type": "signature_delta", "signature": f"sealed {reply.thought}"},
        ]
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": reply.text}]))
    for number, name, text in reply.numbered_calls():
        deltas = [{"type": "input_json_delta", "partial_json": x} for x in (text[:5], text[5:])]
        start = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        blocks.append((start, deltas))
    message = {
        "id": f"msg_{uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": "claude",
        "usage": {
            "input_tokens": 10,
            "cache_read_input_tokens": reply.input_tokens - 10,
            "output_tokens": 1,
        },
    }
    Message.model_validate({**message, "content": [start for start, _ in blocks]})
    yield {"type": "message_start", "message": {**message, "content": []}}
    for index, (start, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = "refusal" if reply.refusal else "tool_use" if reply.calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


def openai_response(reply):
    output = []
    if reply.thought:
        summary = [{"type": "summary_text", "text": reply.thought}]
        sealed = {"summary": summary, "encrypted_content": f"sealed {reply.thought}"}
        output.append({"type": "reasoning", "id": f"rs_{uuid4().hex}", **sealed})
    if reply.text:
        part = {"type": "output_text", "text": reply.text, "annotations": []}
        part = {"type": "refusal", "refusal": reply.text} if reply.refusal else part
        message = {"role": "assistant", "status": "completed", "content": [part]}
        output.append({"type": "message", "id": f"msg_{uuid4().hex}", **message})
    for number, name, text in reply.numbered_calls():
        call = {"call_id": f"call_{number}", "name": name, "arguments": text}
        output.append({"type": "function_call", "id": f"fc_{number}", **call})
    response = {
        "id": f"resp_{uuid4().hex}",
        "object": "response",
        "created_at": 0,
        "model": "gpt",
        "status": "completed",
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "output": output,
        "usage": {
            "input_tokens": reply.input_tokens,
            "input_tokens_details": {"cached_tokens": 50, "cache_write_tokens": 0},
            "output_tokens": 10,
            "output_tokens_details": {"reasoning_tokens": 5},
            "total_tokens": reply.input_tokens + 10,
        },
    }
    Response.model_validate(response)
    return response


def chat_completion(reply):
    message = {"role": "assistant", "refusal" if reply.refusal else "content": reply.text or None}
    if reply.calls:
        message["tool_calls"] = [
            {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": text}}
            for n, name, text in reply.numbered_calls()
        ]
    stop = "tool_calls" if reply.calls else "stop"
    completion = {
        "id": uuid4().hex,
        "object": "chat.completion",
        "created": 0,
        "model": "gpt",
        "choices": [{"index": 0, "message": message, "finish_reason": stop}],
        "usage": {
            "prompt_tokens": reply.input_tokens,
            "completion_tokens": 10,
            "total_tokens": reply.input_tokens + 10,
        },
    }
    ChatCompletion.model_validate(completion)
    return completion


def error_body(path, status):
    """Status 400 stands for a full context window."""
    if path == "/v1/messages":
        kind = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
        text = "prompt is too long: 200001 tokens > 200000 maximum" if status == 400 else "No."
        return {"type": "error", "error": {"type": kind.get(status, "api_error"), "message": text}}
    code = {400: "context_length_exceeded", 401: "invalid_api_key", 429: "rate_limit_exceeded"}
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": "No.", "type": kind, "param": None, "code": code.get(status)}}
