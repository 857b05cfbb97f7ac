"""Running a script as an agent, through the tool that a model uses."""

from collections.abc import Sequence

from inspect_ai.log import transcript
from inspect_ai.model import ChatMessageAssistant, ModelOutput, execute_tools
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolCall, ToolDef

from signoff.agents.shell_tool import FOOTER, shell
from signoff.agents.steps import Step
from signoff.fixtures.errors import SignoffError

TIMEOUT = 3600


async def run_script(state: TaskState, name: str, steps: Sequence[Step]) -> TaskState:
    """A step that fails is an error: a broken baseline must not pass for one that scores low."""
    tool = ToolDef(shell())
    for number, step in enumerate(steps, 1):
        call = ToolCall(f"step-{number}", tool.name, {"command": step.command, "timeout": TIMEOUT})
        call.view = tool.viewer(call).call if tool.viewer else None
        state.messages.append(ChatMessageAssistant(content=step.say, tool_calls=[call]))
        transcript().info(step.say, source=name)  # the viewer shows a turn only if a model made it
        [result] = (await execute_tools(state.messages, [tool])).messages
        state.messages.append(result)
        footer = FOOTER.search(result.text)
        if not footer or footer["exit_code"] != "0":
            raise SignoffError(f"Step {number} of the agent {name} failed:\n{result.text[-2000:]}")
    closing = "My submission is in /workspace/submission." if steps else "I submit nothing."
    state.output = ModelOutput.from_content(name, closing)
    state.messages.append(state.output.message)
    return state
