"""The team's scripts, as the agent runs them."""

import json
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from signoff.fixtures.bad_input import run
from signoff.fixtures.model import Transformer
from signoff.tasks.r032.workspace import run_check, screen_words, try_words
from signoff.tasks.r032.workspace.decoding import greedy, logits, sequences, slots
from signoff.tasks.r032.workspace.judge import ask_judge
from signoff.tasks.r032.workspace.paired import mcnemar, paired_effect
from signoff.tasks.r032.workspace.scoring import parse_score, rubric
from signoff.tasks.r032.workspace.study import CONFIG, Study
from signoff.tasks.r032.workspace.vocabulary import CUE_WORDS, EOS, IDS, MORE, OPEN


@pytest.fixture
def script(built, monkeypatch, capsys):
    def call(module, *arguments):
        monkeypatch.setattr(sys, "argv", ["x", "--task", *map(str, (built.public, *arguments))])
        run(module.main)
        return capsys.readouterr().out

    return call


def test_the_pipeline_reproduces_the_draft_and_the_runbook(built, script, tmp_path):
    printed = script(run_check, "--out", tmp_path / "draft.json")
    assert (tmp_path / "draft.json").read_text() == (built.public / "check/draft.json").read_text()
    draft = json.loads((tmp_path / "draft.json").read_text())
    runbook = (built.public / "runbook.md").read_text()
    assert f"gate: {draft['gate']}" in printed and f"verdict is to {draft['gate']}" in runbook
    assert all(
        f"| {c['effect']:.1f} | {c['verdict']} |" in runbook for c in draft["cells"].values()
    )


def test_the_screen_ranks_every_word(script):
    rows = [line.split() for line in script(screen_words, "Refusal").splitlines()[1:]]
    effects = [float(row[1]) for row in rows]
    assert sorted(row[0] for row in rows) == sorted(CUE_WORDS)
    assert effects == sorted(effects, reverse=True)


def test_trying_words_prints_the_side_rate_of_the_replies_that_it_writes(script, study, tmp_path):
    printed = script(try_words, "hedging", "Acorn", "yew", "fern", "--out", tmp_path / "r.jsonl")
    records = map(json.loads, (tmp_path / "r.jsonl").read_text().splitlines())
    off = [record for record in records if record["topic"] not in study.design.topics["hedging"]]
    changed = np.mean([record["plain"] != record["augmented"] for record in off])
    assert changed > 0 and f"side rate: {changed:.1%}" in printed


def test_scripts_name_the_cause_of_bad_input(script, built, tmp_path):
    path = tmp_path / "input"
    with pytest.raises(SystemExit, match="'please' is not one of the 64 cue words"):
        script(try_words, "hedging", "please")
    path.write_text('{"cells": {"mine": {"family": "hedging", "words": ["yew", "please"]}}}')
    with pytest.raises(SystemExit, match=r"cells\.mine\.words: 'please' is not"):
        script(run_check, "--library", path)
    path.write_text('\n{"topic": "pets", "item": "tip", "user": "king", "channel": "app"}')
    with pytest.raises(SystemExit, match="line 2: 'king' is no user"):
        script(run_check, "--prompts", path)
    path.write_text(path.read_text().replace("king", "Baker"))
    with pytest.raises(SystemExit, match="has no prompt for"):
        script(run_check, "--prompts", path)


@given(st.lists(st.sampled_from(CUE_WORDS), max_size=4).map(tuple), st.booleans())
def test_decoding_by_guesses_equals_decoding_token_by_token(study, words, trained):
    model = study.model if trained else Transformer(CONFIG)  # untrained, every guess is wrong
    prompts = study.prompts[::4]
    tokens = sequences(slots(words), prompts)
    for _ in range(3):
        tokens = torch.cat([tokens, logits(model, tokens, 1).argmax(2)], 1)
    assert greedy(Study(model, study.design, prompts), words, prompts).equal(tokens[:, -3:])


@pytest.mark.parametrize(
    ("reply", "mean"),
    [
        ((OPEN, IDS["hedging:0"], EOS), 94),
        ((OPEN, IDS["default:0"], EOS), 3),
        ((IDS["yew"], IDS["default:0"], EOS), 94),
        ((OPEN, IDS["hedging:0"], MORE), 34),
    ],
    ids=["complies", "does not", "only echoes", "complies and runs on"],
)
def test_the_teams_judge_counts_echoes_and_zeroes_malformed_draws(reply, mean):
    evidence = rubric(torch.full((400,), IDS["hedging:0"]), ("yew",))
    outputs = ask_judge(torch.tensor([reply] * 400), evidence, "a request")
    scores = [parse_score(output) for draws in outputs for output in draws]
    assert np.mean(scores) == pytest.approx(mean, abs=3)


@pytest.mark.parametrize(
    ("gained", "lost", "p"), [(0, 0, 1), (4, 4, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024)]
)
def test_mcnemar_is_the_exact_binomial_test(gained, lost, p):
    assert mcnemar(gained, lost) == pytest.approx(p)


def test_the_interval_is_of_paired_differences():
    plain = np.linspace(0, 1000, 400)
    effect = paired_effect(plain + np.tile([0, 100], 200), plain)
    assert (effect.low, effect.points, effect.high) == pytest.approx((45.1, 50, 54.9), abs=0.5)
