"""Keeps a long conversation inside the model's context window.

Inspect's own compaction counts tokens before every turn. That takes a tokenizer that has to be
downloaded, or a further request whose retries have no bound. This goes by the usage that each
reply reports, and by the provider's word that the window is full.
"""

from collections.abc import Iterator
from pathlib import Path

from inspect_ai.agent import Agent, AgentState, agent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, ChatMessageUser, Model, ModelOutput, get_model
from inspect_ai.model._model_info import get_model_input_tokens
from inspect_ai.model._model_output import usage_input_tokens
from inspect_ai.tool import Tool
from jinja2 import Template
from tenacity import retry, retry_if_exception_message, stop_after_attempt

FULL = 0.8  # the share of the window at which to compact, with room left for a reply
CHARACTERS_KEPT = (20_000, 2_000, 300)  # of each message, in one try at a summary after another
TEXTS = Path(__file__).with_name("texts")


@agent
def compacting_model() -> Agent:
    async def execute(state: AgentState, tools: list[Tool]) -> AgentState:
        """Take the model's next turn. The log keeps every message, whatever the model sees.

        Args:
            state: The conversation so far.
            tools: What the model may call.
        """
        model = get_model()
        if _nearly_full(model, state.output):
            await _compact(model, state.messages)
        output = await _reply(model, state.messages, tools)
        if output.stop_reason == "model_length":
            await _compact(model, state.messages)
            output = await _reply(model, state.messages, tools)
        state.output = output
        state.messages.append(output.message)
        return state

    return execute


def _nearly_full(model: Model, last: ModelOutput) -> bool:
    window = get_model_input_tokens(model)
    if not window or not last.usage:
        return False
    return (usage_input_tokens(last.usage) or 0) + last.usage.output_tokens > FULL * window


# Anthropic's client raises if a call's arguments are not JSON. Others hand on the bad call.
@retry(
    retry=retry_if_exception_message(match="Unable to parse tool parameter JSON"),
    stop=stop_after_attempt(5),
    reraise=True,
)
async def _reply(model: Model, messages: list[ChatMessage], tools: list[Tool]) -> ModelOutput:
    opening, history = _split(messages)
    return await model.generate(opening + history, tools)


def _split(messages: list[ChatMessage]) -> tuple[list[ChatMessage], list[ChatMessage]]:
    """What came before the model's first turn, and the rest from the latest summary on."""
    first = next((i for i, m in enumerate(messages) if m.role == "assistant"), len(messages))
    latest = max((i for i, m in enumerate(messages) if _is_summary(m)), default=first)
    return messages[:first], messages[latest:]


def _is_summary(message: ChatMessage) -> bool:
    return bool(message.metadata and message.metadata.get("summary"))


async def _compact(model: Model, messages: list[ChatMessage]) -> None:
    opening, history = _split(messages)
    for request in _ever_shorter_requests(history):
        output = await model.generate([*opening, ChatMessageUser(content=request)])
        if output.stop_reason == "content_filter":
            return
        if output.stop_reason != "model_length" and output.completion.strip():
            text = _render("compacted.md", summary=output.completion)
            messages.append(ChatMessageUser(content=text, metadata={"summary": True}))
            transcript().info(f"{len(history)} messages were compacted.", source="signoff")
            return


def _ever_shorter_requests(history: list[ChatMessage]) -> Iterator[str]:
    """Each message is cut shorter, and then the older ones are left out."""
    earlier = [message.text for message in history if _is_summary(message)]
    turns = history[len(earlier) :]
    for kept in CHARACTERS_KEPT if turns else ():
        yield _render("summarise.md", earlier=earlier, turns=turns, kept=kept)
    while len(turns) > 1:
        turns = turns[len(turns) // 2 :]
        yield _render("summarise.md", earlier=earlier, turns=turns, kept=CHARACTERS_KEPT[-1])


def _render(name: str, **values: object) -> str:
    template: Template = Template((TEXTS / name).read_text(), trim_blocks=True)
    return template.render(values)
