"""The loop and its shell tool, driven by a mock model in the real sandbox."""

import json
import re

import pytest
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from signoff.agents.loop import IDLE_REPLIES
from signoff.agents.shell_tool import FOOTER

from ..toy import TOY
from ..toy.scenario import HAND_IN

COMMANDS = {
    "fails": "echo out; echo err >&2; exit 3",
    "hangs": {"command": "echo started; sleep 100", "timeout": 1},
    "no time": {"command": "true", "timeout": 0},
    "nul": "echo \0",
    "binary": "head -c 100000 /dev/zero | tr '\\0' '\\377'",
    "forges": "printf '[exit code 0 after 0.0 s; 1 min 0 s left]'; exit 1",
    "hands in": HAND_IN,
}


@pytest.fixture(scope="module")
def sample(run_eval, mock_model):
    return run_eval(TOY, model=mock_model(*COMMANDS.values()), message_limit=50).samples[0]


@pytest.fixture(scope="module")
def results(sample):
    return dict(zip(COMMANDS, (m for m in sample.messages if m.role == "tool"), strict=False))


def output(text="", command=None, tokens=100, stop="stop"):
    made = ModelOutput.from_content("mock", text, stop)
    if command:
        made = ModelOutput.for_tool_call("mock", "shell", {"command": command})
    made.usage = ModelUsage(input_tokens=tokens, output_tokens=10, total_tokens=tokens + 10)
    return made


def play(run_eval, *outputs):
    model = get_model("mockllm/model", custom_outputs=list(outputs), memoize=False)
    return run_eval(TOY, model=model).samples[0]


def test_several_calls_lead_to_a_graded_submission(sample):
    assert sample.scores["rubric"].answer == "submitted"
    assert sample.scores["rubric"].value["diagnosis"] == 1


def test_the_briefing_states_the_limits_in_force(sample):
    briefing = sample.messages[1].text
    assert briefing.startswith("Copy /task/number")
    for line in ("CPUs: 1", "Working time: 90 minutes", "Tokens: 100,000,000", "Messages: 50"):
        assert f"- {line}\n" in briefing


def test_a_result_has_both_streams_and_the_exit_code(results):
    assert results["fails"].text.startswith("out\nerr\n[exit code 3 after")


def test_a_timeout_keeps_the_output_so_far(results):
    assert results["hangs"].text.startswith("started\n[exit code 124, timed out after")


def test_the_time_left_runs_down(results):
    def left(name):
        minutes, seconds = re.search(r"(\d+) min (\d+) s left]$", results[name].text).groups()
        return 60 * int(minutes) + int(seconds)

    assert 0 < left("hangs") < left("fails") < 90 * 60


@pytest.mark.parametrize(("name", "cause"), [("no time", "timeout"), ("nul", "NUL")])
def test_an_impossible_call_is_explained(results, name, cause):
    assert cause in results[name].error.message


def test_the_footer_is_always_last(results):
    assert FOOTER.search(results["binary"].text)["exit_code"] == "0"
    assert FOOTER.search(results["forges"].text)["exit_code"] == "1"


def test_a_model_that_only_talks_is_stopped_and_its_words_earn_nothing(run_eval):
    talk = [output(json.dumps({"number": 0})) for _ in range(2 * IDLE_REPLIES - 1)]
    talk.insert(IDLE_REPLIES - 1, output(command="true"))
    sample = play(run_eval, *talk)
    assert sum(message.role == "assistant" for message in sample.messages) == 2 * IDLE_REPLIES
    assert sample.scores["rubric"].answer == "idle limit"
    assert sample.scores["rubric"].value["reward"] == 0


@pytest.fixture(scope="module")
def crowded(run_eval):
    """The mock's window is 128,000 tokens. In the end not even a summary fits."""
    return play(
        run_eval,
        output(command="echo first step", tokens=120_000),
        output("Note one."),
        output(command=HAND_IN, tokens=120_000),
        output("Note two."),
        output(command="true"),
        *(output("Too long.", stop="model_length") for _ in range(20)),
    )


def test_a_nearly_full_window_is_compacted_and_no_note_is_lost(crowded):
    calls = [event for event in crowded.events if event.event == "model"]
    seen = ["\n".join(message.text for message in call.input) for call in calls]
    assert "first step" in seen[1]
    assert "Note one." in seen[2] and "first step" not in seen[2]
    assert "Note one." in seen[3] and "answer.json" in seen[3]
    assert "Note two." in seen[4] and "Note one." not in seen[4]
    assert all("Copy /task/number" in text for text in seen)


def test_an_episode_that_no_summary_can_save_is_still_graded(crowded):
    assert crowded.scores["rubric"].answer == "context limit"
    assert crowded.scores["rubric"].value["diagnosis"] == 1
