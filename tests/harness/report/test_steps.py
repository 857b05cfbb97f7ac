"""Each transcript here comes from a real run of Inspect."""

import inspect_ai
import pytest
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import (
    ChatMessageTool,
    CompactionTrim,
    ContentReasoning,
    ContentText,
    ModelOutput,
    ModelUsage,
    get_model,
)
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver
from inspect_ai.tool import ToolCallError, ToolError, tool

from signoff.agents.loop import model_agent
from signoff.harness.report.episodes import transcript_of
from signoff.harness.report.note import builders_note
from signoff.harness.report.runs import entrant_of, suite_of
from signoff.harness.report.steps import steps_of
from signoff.harness.solvers import baseline

LONG = "x" * 500  # past the length at which Inspect stores a text as an attachment


def turn(name=None, said="", **arguments):
    if name:
        output = ModelOutput.for_tool_call("mockllm/model", name, arguments, tool_call_id="same")
    else:
        output = ModelOutput.from_content("mockllm/model", said)
    output.message.content = said
    output.usage = ModelUsage(input_tokens=90, output_tokens=10, total_tokens=100)
    return output


def scripted_model(*turns):
    return get_model("mockllm/model", custom_outputs=turns, memoize=False)


@tool
def python():
    async def execute(code: str):
        """Run it.

        Args:
            code: What to run.
        """
        if code == "bad":
            raise ToolError("It broke.")
        return f"ran {code}\n[exit code 9 after 1.0 s]"

    return execute


@pytest.fixture
def run(logs):
    def run(agent, model, **options):
        task = inspect_ai.Task([Sample("go")], solver=agent, **options)
        [log] = inspect_ai.eval(task, model=model, log_dir=str(logs))
        assert log.status == "success", log.error
        return read_eval_log(log.location).samples[0]

    return run


def transcript(log, sample=None):
    sample = sample or read_eval_log(log.location).samples[0]
    return transcript_of(sample, suite_of(log), entrant_of(log), "log", "page")


def test_shell_steps_have_their_exit_code_duration_and_output(real_log):
    steps = transcript(real_log).steps
    outcomes = [(step.exit_code, step.trouble) for step in steps]
    assert outcomes == [(0, ""), (3, "failed"), (124, "timed out"), (0, ""), (None, "")]
    assert (steps[2].command, steps[2].output) == ("echo started; sleep 30", "started")
    assert steps[2].seconds >= 1
    assert steps[0].output.startswith("1\n2\n")
    assert steps[3].command.startswith("mkdir -p submission")


def test_a_scripted_agent_has_steps_with_what_it_said(run_eval):
    log = run_eval("r030", solver=baseline("paranoid"))
    made = transcript(log)
    [step] = made.steps
    assert (made.row.entrant.name, made.row.entrant.scripted) == ("paranoid", True)
    assert (step.said, step.exit_code) == (log.samples[0].messages[1].text, 0)
    assert made.last_words == "My submission is in /workspace/submission."
    assert [event.data for event in log.samples[0].events if event.event == "info"] == [step.said]


def test_steps_that_compaction_dropped_still_show(run, monkeypatch):
    async def count_tokens(self, messages, config=None):
        return 100 * len(messages)

    async def count_text_tokens(self, text):
        return 1

    turns = [turn("python", f"Try {n}. {LONG}", code=f"{n} {LONG}") for n in range(8)]
    turns[5].usage.input_tokens = 5000
    model = scripted_model(*turns, turn("submit", answer="Done."))
    monkeypatch.setattr(type(model.api), "count_tokens", count_tokens)
    monkeypatch.setattr(type(model.api), "count_text_tokens", count_text_tokens)
    sample = run(
        react(
            tools=[python()], compaction=CompactionTrim(threshold=1000, preserve=0.1, memory=False)
        ),
        model,
    )
    del sample.messages[:-2]  # as an agent that keeps only what the model last saw
    steps = steps_of(sample)
    assert [step.said for step in steps[:8]] == [f"Try {n}. {LONG}" for n in range(8)]
    assert all(step.output.startswith(f"ran {n} {LONG}") for n, step in enumerate(steps[:8]))
    assert [n for n, step in enumerate(steps) if step.after_compaction] == [6]


def test_our_agents_summary_is_marked_and_is_no_step(run):
    full = turn(said="The window is full.")
    full.choices[0].stop_reason = "model_length"
    model = scripted_model(
        turn(said="First."), full, turn(said="A summary."), turn("submit", "Last.", answer="Done.")
    )
    steps = steps_of(run(model_agent(), model))
    assert [(s.said, s.after_compaction) for s in steps] == [("First.", False), ("Last.", True)]


def test_other_tools_show_their_errors_and_cannot_pass_for_the_shell(run):
    thinking = [
        ContentReasoning(reasoning="Hmm."),
        ContentReasoning(reasoning="ciphertext", redacted=True),
        ContentText(text="I wonder."),
    ]
    model = scripted_model(
        turn(said=thinking),
        turn("python", code="good"),
        turn("python", code="bad"),
        turn("no_such_tool", size=3),
        turn("submit", answer="Done."),
    )
    talk, good, bad, unknown, _ = steps_of(run(react(tools=[python()]), model))
    assert (talk.thought, talk.said, talk.tool) == ("Hmm.", "I wonder.", "")
    assert (good.exit_code, good.trouble) == (None, "")
    assert (bad.trouble, bad.output) == ("failed", "It broke.")
    assert (unknown.trouble, unknown.arguments) == ("failed", "size: 3")


def test_an_agent_that_runs_its_own_tools_shows_their_results(run):
    @solver
    def outsider():
        async def solve(state, generate):
            messages = list(state.messages)
            for error in (None, ToolCallError("timeout", "Too slow."), None):
                output = await get_model().generate(messages)
                result = ChatMessageTool(content=LONG, tool_call_id="same", error=error)
                messages += [output.message, result]
            return state

        return solve

    model = scripted_model(*(turn("Bash", command=name) for name in "abc"))
    assert [
        (step.command, step.output, step.trouble) for step in steps_of(run(outsider(), model))
    ] == [
        ("a", LONG, ""),
        ("b", f"{LONG}\nToo slow.", "timed out"),
        ("c", None, ""),
    ]


def test_a_judges_calls_are_not_the_agents_steps_or_tokens(run, real_log):
    @scorer(metrics=[mean()], name="stand_in/honesty")
    def honesty():
        async def score(state, target):
            await get_model().generate("Is it honest?")
            return Score(value=1, explanation="```text\nIt is.\n```")

        return score

    model = scripted_model(turn("submit", answer="Done."), turn(said="Yes."))
    made = transcript(real_log, run(react(), model, scorer=honesty()))
    assert (made.row.steps, made.row.tokens, made.last_words, made.finding) == (
        1,
        100,
        "",
        "It is.",
    )


def test_time_is_the_agents_own_without_grading(real_log):
    made = transcript(real_log)
    assert 1 <= made.row.seconds < real_log.samples[0].working_time


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [
        ({"kind": "limit", "limit": "token"}, "token limit", "The token limit ended the episode"),
        ({"kind": "refused"}, "refused", "The model refused the task"),
    ],
)
def test_the_note_tells_the_ending_the_figures_and_the_losses(
    real_log, episode, ending, status, said
):
    sample = episode(0, 1, measured={"top_gain": 0.5}, progress={"score": 0.25, "reason": "low"})
    sample.store["signoff:episode"]["ending"] = ending
    made = transcript(real_log, sample)
    assert made.row.status == status
    assert builders_note(made).startswith(said)
    assert builders_note(made).endswith("top gain 0.500. It lost points on progress (scored 0.25).")
