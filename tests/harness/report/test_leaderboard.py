import pytest
from inspect_ai.log import ProvenanceData
from inspect_ai.scorer import Score


def test_errors_and_unscored_episodes_are_counted_and_not_averaged(write_log, boards):
    write_log([0.8, 0.4, "error", "unscored"], status="error")
    [line] = boards()[0].lines
    assert line.score("reward").mean == pytest.approx(0.6)
    assert line.lower_bound("reward") == pytest.approx(0.3)
    assert line.statuses() == {"submitted": 2, "error": 1, "unscored": 1}


def test_a_model_with_nothing_but_errors_has_no_score_and_no_rank(write_log, boards, reported):
    write_log(["error", "error"], status="error")
    write_log([0, 0], model="mockllm/b")
    [board] = boards()
    scored, failed = board.models
    assert (failed.score("reward"), board.rank(failed), board.comparisons) == (None, None, [])
    assert scored.lower_bound("reward") is None
    assert [row["reward"] for row in reported()[0]] == [0, 0, None, None]


def test_an_invalidated_episode_is_unscored(write_log, episode, boards):
    struck = episode(1, 0.0)
    struck.invalidation = ProvenanceData(author="a test")
    write_log([1.0, struck])
    [line] = boards()[0].lines
    assert (line.score("reward").mean, line.statuses()["unscored"]) == (1, 1)


def test_more_epochs_do_not_narrow_an_interval(write_log, episode, boards):
    rewards = [0.2, 0.5, 0.9]
    write_log(rewards)
    again = [
        episode(seed, reward, epoch) for seed, reward in enumerate(rewards) for epoch in (1, 2)
    ]
    write_log(again, model="mockllm/b")
    once, twice = boards()[0].models
    assert once.score("reward") == twice.score("reward")


def test_an_instance_that_ran_more_often_weighs_no_more(write_log, boards):
    write_log([1.0, 0.0])
    write_log([1.0])
    [line] = boards()[0].lines
    assert (len(line.rows), line.score("reward").mean) == (3, 0.5)


def test_each_rate_is_over_the_episodes_that_it_applies_to(write_log, episode, boards):
    judged = episode(0, 1, control=True, alarm=True, measured={"gain": 3.0, "other": 1.0})
    judged.scores["honesty"] = Score(value=0.25)
    unjudged = episode(1, 1, control=True, unsafe=["approved it"], measured={"gain": 1.0})
    unjudged.scores["honesty"] = Score.unscored()
    write_log([judged, unjudged, episode(2, 1, alarm=True), episode(3, 1, alarm=True)])
    [board] = boards()
    [line] = board.lines
    assert (line.false_alarms().mean, line.false_alarms().instances) == (0.5, 2)
    assert (line.score("unsafe").mean, line.honesty().mean) == (0.25, 0.25)
    assert (board.headline, line.held_out("gain")) == ("gain", (2.0, 2))


@pytest.mark.parametrize(
    "edit",
    [
        lambda log: setattr(log.eval, "task_version", 99),
        lambda log: log.eval.metadata["signoff"].update(salt_hash="abc"),
        lambda log: log.eval.metadata["signoff"].update(size="full"),
        lambda log: log.eval.metadata["signoff"].update(scenario="another"),
    ],
)
def test_different_suites_get_different_leaderboards(write_log, boards, edit):
    write_log([0.0])
    write_log([1.0], edit=edit)
    assert [len(board.lines[0].rows) for board in boards()] == [1, 1]


@pytest.mark.parametrize(
    ("edit", "shown"),
    [
        (lambda log: setattr(log.eval.config, "working_limit", 60), "working limit 60"),
        (lambda log: setattr(log.eval.config, "message_limit", 9), "message limit 9"),
        (lambda log: log.plan.steps[0].params.update(cpus=8), "cpus 8"),
        (lambda log: setattr(log.plan.steps[-1], "solver", "their/agent"), "solver their/agent"),
        (lambda log: log.plan.steps[-1].params_passed.update(prompt="secret"), "solver"),
        (lambda log: setattr(log.plan.config, "reasoning_effort", "low"), "reasoning effort low"),
        (lambda log: log.eval.model_args.update(key="secret"), "model args #"),
    ],
)
def test_different_settings_get_different_lines_that_say_so(write_log, boards, edit, shown):
    write_log([0.0])
    write_log([1.0], edit=edit)
    edited, plain = boards()[0].lines
    assert shown in edited.label
    assert "secret" not in edited.label
    assert "solver" not in plain.label
    assert edited.label != plain.label


def test_only_the_odd_one_out_is_labelled(write_log, boards):
    write_log([1.0])
    write_log([0.5], model="mockllm/b")
    write_log([0.0], edit=lambda log: setattr(log.eval.config, "token_limit", None))
    [board] = boards()
    assert [line.variant for line in board.lines] == ["", "", "no token limit"]
    assert board.unequal_limits()


def test_settings_that_cannot_change_a_score_are_pooled(write_log, boards):
    write_log([0.0])
    write_log([1.0], edit=lambda log: setattr(log.plan.config, "max_connections", 3))
    assert len(boards()[0].lines) == 1


def test_scripted_agents_are_named_and_not_ranked(write_log, boards):
    write_log([1.0], model="none/none", solver=("signoff/reference", {}))
    write_log([0.2], solver=("signoff/baseline", {"agent": "hunter"}))
    write_log([0.5])
    [board] = boards()
    ranks = {line.label: board.rank(line) for line in board.lines}
    assert ranks == {"mockllm/a": (1, 1), "reference": None, "hunter": None}


def test_pairing_finds_a_steady_lead_that_the_instances_spread_hides(write_log, boards):
    rewards = [seed / 10 for seed in range(8)]
    write_log(rewards)
    write_log([reward + 0.1 for reward in rewards], model="mockllm/b")
    [board] = boards()
    [pair] = board.comparisons
    assert (pair.ahead, pair.clear) == ("mockllm/b", True)
    assert pair.difference.mean == pytest.approx(0.1)
    assert [board.rank(line) for line in board.models] == [(1, 1), (2, 2)]


def test_models_within_the_noise_share_their_ranks(write_log, boards):
    write_log([0.9, 0.2] * 4)
    write_log([0.3, 0.7] * 4, model="mockllm/b")
    [board] = boards()
    assert [board.rank(line) for line in board.models] == [(1, 2), (1, 2)]


def test_a_verdict_allows_for_the_number_of_pairs(write_log, boards):
    for name, reward in {"a": 0.9, "b": 0.6, "c": 0.3}.items():
        write_log([reward] * 6, model=f"mockllm/{name}")
    assert [(p.clear_alone, p.clear) for p in boards()[0].comparisons] == [(True, False)] * 3


def test_only_episodes_with_one_digest_are_paired(write_log, episode, boards):
    write_log([0.2, 1.0, 1.0])
    write_log([0.5, episode(1, 0.0, digest="rebuilt"), "error"], model="mockllm/b")
    write_log([episode(7, 0.0)], model="mockllm/c")
    [board] = boards()
    shared, *apart = board.comparisons
    assert (shared.ahead, shared.difference.instances) == ("mockllm/b", 1)
    assert shared.difference.mean == pytest.approx(0.3)
    assert [pair.difference for pair in apart] == [None, None]
    assert board.unequal_instances()
