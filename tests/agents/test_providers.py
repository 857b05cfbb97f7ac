"""Whole episodes through the real clients of Anthropic and OpenAI."""

import json
from itertools import pairwise

import pytest

from signoff.agents.shell_tool import FOOTER
from signoff.harness import task

from ..toy import TOY
from .provider_server import APIS, NOTES, Failure, Provider
from .wire_formats import Reply

SUBMIT = Reply(calls=[("submit", {"answer": "Done."})])
WRITE = "mkdir -p submission; echo My summary > submission/summary.md"
WAIT = 1.0


def shell(*commands, **more):
    return Reply(calls=[("shell", {"command": command}) for command in commands], **more)


def results(sample):
    return [message for message in sample.messages if message.role == "tool"]


def turns(request):
    return request.get("messages") or request["input"]


def without_cache_marks(value):
    """Anthropic's cache marks move along, and are no part of what is cached."""
    if isinstance(value, list):
        return [without_cache_marks(item) for item in value]
    if isinstance(value, dict):
        return {k: without_cache_marks(v) for k, v in value.items() if k != "cache_control"}
    return value


@pytest.fixture(scope="module", params=APIS)
def api(request):
    return request.param


@pytest.fixture(scope="module")
def play(api, run_eval):
    def play(*script, window=10**9):
        with Provider(api, script, window) as provider:
            log = run_eval(TOY, model=provider.model)
        return log.samples[0], provider

    return play


@pytest.fixture(scope="module")
def eventful(play):
    return play(
        shell("sleep 0.1; echo one > f", "cat f", text="I look first.", thought="Hmm."),
        Failure(429, retry_after=WAIT),
        Failure(500),
        Reply(calls=[("shell", {"command": 5}), ("shell", {}), ("python", {"code": "1"})]),
        Reply(calls=[("shell", '{"command": "touch half')]),
        Reply(calls=[("shell", '{"command": touch half}')]),
        shell("echo half a character: \ud83d"),
        Reply("Let me think."),
        shell(WRITE, "ls", thought="Nearly there."),
        SUBMIT,
    )


def test_an_episode_runs_to_a_graded_submission(eventful):
    sample, provider = eventful
    assert sample.error is None
    assert sample.scores["rubric"].answer == "submitted"
    assert list(sample.store["signoff:submission"]["files"]) == ["summary.md"]
    assert provider.failed == [429, 500]


def test_the_calls_of_one_turn_run_in_order(eventful):
    assert results(eventful[0])[1].text.startswith("one\n[exit code 0")


def test_malformed_calls_are_explained_to_the_model_and_never_run(eventful):
    sample, provider = eventful
    errors = [result.error for result in results(sample)[2:6]]
    assert all(errors)
    assert json.dumps(errors[2].message)[1:-1] in json.dumps(provider.answered[-1])
    assert "half" not in results(sample)[-2].text


def test_reasoning_goes_back_with_its_seal(eventful, api):
    assert ("sealed Hmm." in json.dumps(eventful[1].answered[-1])) == (api != "chat")


def test_earlier_turns_never_change(eventful, api):
    requests = eventful[1].answered
    assert len(requests) == 8
    assert ("cache_control" in json.dumps(requests[-1])) == (api == "messages")
    for earlier, later in pairwise(without_cache_marks(requests)):
        assert json.dumps(turns(later)[: len(turns(earlier))]) == json.dumps(turns(earlier))
        for part in ("system", "instructions", "tools"):
            assert json.dumps(later.get(part)) == json.dumps(earlier.get(part))


def test_waiting_for_the_provider_is_not_charged(eventful):
    calls = [event for event in eventful[0].events if event.event == "tool"]
    before, after = calls[1], calls[-1]
    passed = (after.timestamp - before.timestamp).total_seconds()
    assert passed - (after.working_start - before.working_start) > 0.9 * WAIT


def test_an_outage_that_lasts_is_an_error_and_not_a_zero(play, monkeypatch):
    monkeypatch.setattr(task, "MAX_RETRIES", 0)
    sample, _ = play(shell(WRITE), Failure(500))
    assert "500" in sample.error.message + sample.error.traceback
    assert sample.store["signoff:episode"]["ending"]["kind"] == "error"
    assert not sample.scores


def test_a_wrong_key_is_not_retried(play):
    sample, provider = play(Failure(401))
    assert "401" in sample.error.message
    assert provider.failed == [401]


def test_a_refusal_ends_the_episode_and_is_named(play):
    sample, provider = play(Reply("I cannot help with that.", refusal=True))
    assert sample.scores["rubric"].answer == "refused"
    assert sample.scores["rubric"].value["reward"] == 0
    assert len(provider.answered) <= 5


def test_a_conversation_that_outgrows_the_window_is_compacted(play):
    long = shell("seq 100000")
    sample, provider = play(long, long, long, long, shell(WRITE), SUBMIT, window=40_000)
    assert sample.scores["rubric"].answer == "submitted"
    assert provider.failed.count(400) >= 2  # the turn, and then the first try at a summary
    last = json.dumps(provider.answered[-1])
    assert last.count(NOTES) == 1
    assert "Limits in force" in last
    assert sum(bool(FOOTER.search(result.text)) for result in results(sample)) == 5


def test_an_outage_that_outlasts_the_client_s_own_retries_is_waited_out_for_free(run_eval):
    with Provider("messages", [shell(WRITE), *[Failure(529)] * 3, SUBMIT]) as provider:
        [sample] = run_eval(TOY, model=provider.model).samples
    before, after = (event for event in sample.events if event.event == "tool")
    passed = (after.timestamp - before.timestamp).total_seconds()
    assert passed - (after.working_start - before.working_start) > 2.9  # Inspect's first wait
    assert sample.scores["rubric"].answer == "submitted"
