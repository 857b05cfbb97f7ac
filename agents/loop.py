"""The agent loop for any Inspect model."""

from pathlib import Path

from inspect_ai.agent import Agent, AgentPrompt, AgentSubmit, react
from inspect_ai.model import CompactionSummary

from signoff.agents.shell_tool import shell

AGENT_NAME = "signoff_agent"
SUBMIT = "submit"
TEXTS = Path(__file__).with_name("texts")


def model_agent() -> Agent:
    return react(
        name=AGENT_NAME,
        prompt=AgentPrompt(
            instructions=(TEXTS / "system.md").read_text(),
            handoff_prompt=None,
            assistant_prompt=None,
            submit_prompt=None,
        ),
        tools=[shell()],
        attempts=1,  # with more, the agent would be told what the scorer thinks
        submit=AgentSubmit(
            name=SUBMIT,
            description="End the job. What is in /workspace/submission is then graded.",
            keep_in_messages=True,
        ),
        on_continue=(TEXTS / "continue.md").read_text(),
        compaction=CompactionSummary(memory=False),
    )
