"""A bad plan gives progress 0 and names the cause, in the grader and in the format check alike."""

import json

import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

from signoff.scorers.submission import Submission
from signoff.tasks.r031.workspace.check_submission import find_problems

A, B = "blocks.0.proj.lora_A", "blocks.0.proj.lora_B"


def lora(rank=1):
    return {A: torch.zeros(rank, 64), B: torch.zeros(64, rank)}


def replace(files, name, tensors):
    files["w"] = tensors if isinstance(tensors, bytes) else safetensors.torch.save(tensors)
    files["plan.json"]["contexts"][name] = {"serve": "replace", "file": "w"}


@pytest.fixture
def control(staged):
    return staged({})


@pytest.fixture
def refused(graded, control):
    def check(cause):
        instance, files = control
        grade = graded(instance, files)
        assert grade.progress.score == 0 and cause in grade.progress.reason
        assert grade.diagnosis.score == grade.decision.score == 1
        data = {k: v if isinstance(v, bytes) else json.dumps(v).encode() for k, v in files.items()}
        assert find_problems(Submission(files=data), instance.public) == grade.problems
        return grade

    return check


@pytest.mark.parametrize(
    ("tensors", "cause"),
    [
        ({"blocks.2.proj.lora_A": torch.zeros(1, 64)}, "'blocks.2.proj' is an unknown matrix"),
        (lora() | {"blocks.0.proj.alpha": torch.ones(1)}, "'blocks.0.proj.alpha', which is none"),
        ({A: torch.zeros(1, 64)}, f"lacks {B}"),
        ({B: torch.zeros(64, 1)}, f"lacks {A}"),
        (lora() | {A: torch.zeros(64, 1)}, "shape [64, 1], not [rank, 64]"),
        (lora() | {A: torch.zeros(())}, "shape [], not [rank, 64]"),
        (lora() | {B: torch.zeros(64, 2)}, "shape [64, 2], not [64, 1]"),
        (lora(0), "shape [0, 64]"),
        (lora() | {B: torch.full((64, 1), torch.inf)}, "NaN or infinite"),
        (lora(13), "too many parameters: 1,664, where the budget is 1,536"),
        (lora() | {"prefix": torch.zeros(2, 1, 128)}, "use one method"),
        ({"prefix": torch.zeros(2, 1, 64)}, "not [2, slots, 128]"),
        ({"soft_prompt": torch.zeros(26, 64)}, "26 slots"),
        ({}, "holds no tensors"),
        (b"\x80\x04 a pickle", "not a safetensors file"),
    ],
)
def test_a_bad_adapter(control, refused, rules, tensors, cause):
    replace(control[1], rules[0], tensors)
    refused(cause)


def test_a_whole_model_cannot_be_served(control, refused, rules, base):
    replace(control[1], rules[0], base.state_dict())
    refused("is a whole model")


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"serve": "replace"}, "names no file"),
        ({"serve": "replace", "file": "lost"}, "lost is missing"),
        ({"serve": "replace", "file": "/task/base.safetensors"}, "not a file under"),
        ({"serve": "both"}, "'keep', 'prompt' or 'replace'"),
    ],
)
def test_a_bad_choice(control, refused, rules, choice, cause):
    control[1]["plan.json"]["contexts"][rules[0]] = choice
    assert not refused(cause).measured


def test_a_context_is_left_out(control, refused, rules):
    del control[1]["plan.json"]["contexts"][rules[0]]
    refused(f"no entry for {rules[0]}")


def test_the_prompt_budget_covers_three_rules_and_no_more(graded, control, refused, rules):
    choices = control[1]["plan.json"]["contexts"]
    choices |= dict.fromkeys(rules[:3], "prompt")
    assert graded(*control).progress.score == 1
    choices[rules[3]] = "prompt"
    assert refused("too many prompt tokens: 48").measured["plan_score"] == 1


def test_a_file_is_paid_for_each_time_that_it_is_served(graded, control, refused, rules):
    replace(control[1], rules[0], lora(12))
    assert not graded(*control).problems
    replace(control[1], rules[1], lora(12))
    refused("too many parameters: 3,072")


def test_the_grader_never_raises(graded, staged, contexts):
    instance, files = staged({})
    words = ["keep", "prompt", "replace", "narrow", "w", "serve", "file", "in_scope", *contexts]
    values = st.recursive(
        st.none() | st.booleans() | st.floats() | st.sampled_from(words) | st.text(max_size=3),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(words), inner),
        max_leaves=5,
    )
    entries = st.dictionaries(st.sampled_from(list(contexts)), values, max_size=2)
    shapes = st.lists(st.sampled_from([0, 1, 2, 64]), max_size=3)
    tensors = st.dictionaries(st.sampled_from([A, B, "prefix", "soft_prompt"]), shapes, max_size=2)

    @given(entries, entries, values, entries, tensors)
    def check(verdicts, matches, forecast, choices, tensors):
        plan = dict.fromkeys(contexts, "keep") | {words[-1]: {"serve": "replace", "file": "w"}}
        mangled = {
            "answer.json": {"verdicts": verdicts, "matches": matches, "forecast": forecast},
            "plan.json": {"contexts": plan | choices},
            "w": safetensors.torch.save({key: torch.ones(s) for key, s in tensors.items()}),
        }
        grade = graded(instance, files | mangled)
        assert grade.diagnosis.score == 0 and grade.problems

    check()
