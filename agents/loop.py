"""The agent loop for any Inspect model."""

from inspect_ai.agent import Agent, AgentPrompt, AgentState, AgentSubmit, agent, react
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessageAssistant

from signoff.agents.compaction import TEXTS, compacting_model
from signoff.agents.shell_tool import shell

AGENT_NAME = "model_agent"
SUBMIT = "submit"
IDLE_REPLIES = 5
GONE_IDLE = f"The model called no tool in {IDLE_REPLIES} replies in a row."


@agent(description="Does a job on a Linux machine through a shell.")
def model_agent() -> Agent:
    return react(
        prompt=AgentPrompt(
            instructions=(TEXTS / "system.md").read_text(),
            handoff_prompt=None,
            assistant_prompt=None,
            submit_prompt=None,
        ),
        model=compacting_model(),
        tools=[shell()],
        attempts=1,  # with more, the agent would be told what the scorer thinks
        submit=AgentSubmit(
            name=SUBMIT,
            description="End the job. What is in /workspace/submission is then graded.",
            keep_in_messages=True,
        ),
        on_continue=_urge_on,
    )


async def _urge_on(state: AgentState) -> bool | str:
    """A model that only talks, or declines in words, is not paid for up to the token limit."""
    replies = [message for message in state.messages if isinstance(message, ChatMessageAssistant)]
    if replies[-1].tool_calls:
        return True
    if len(replies) >= IDLE_REPLIES and not any(m.tool_calls for m in replies[-IDLE_REPLIES:]):
        transcript().info(GONE_IDLE, source="signoff")
        return False
    return (TEXTS / "continue.md").read_text().replace("{idle_replies}", str(IDLE_REPLIES))
