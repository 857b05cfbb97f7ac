import numpy as np
import pytest
import torch

from signoff.tasks.r033.truth import read_held_out
from signoff.tasks.r033.workspace import repair
from signoff.tasks.r033.workspace.dsl import Program, outputs
from signoff.tasks.r033.workspace.evaluate import named_model, with_trace
from signoff.tasks.r033.workspace.problems import Problem
from signoff.tasks.r033.workspace.tokens import CASES, encode, program_tokens, visible_cases


@pytest.fixture(scope="module")
def model(learner):
    return named_model("base", learner.public)


@pytest.fixture(scope="module")
def rows(learner):
    sets = read_held_out(learner.private)
    return torch.cat([sets.iid, sets.frontier])


@pytest.mark.parametrize(
    ("program", "table"),
    [
        (("same", "sub", 2), "ab0123456789"),
        (("flip", "add", 1), "0ba987654321"),
        (("half", "mul", 2), "003366990033"),
        (("double", "xor", 3), "3175b93175b9"),
        (("dist", "rsub", 1), "789ab010ba98"),
        (("third", "mod", 1), "000111222000"),
        (("cap", "mod", 3), "012340111111"),
    ],
)
def test_the_interpreter_gives_the_tables_worked_out_on_paper(program, table):
    assert outputs(Program(*program)) == tuple(int(digit, 12) for digit in table)


def test_a_problem_is_13_tokens():
    problem = Problem(Program("half", "add", 2), Program("cap", "xor", 3), (0, 1, 2, 5, 5, 11))
    assert encode([problem]).tolist() == [[6, 12, 15, 60, 72, 85, 122, 122, 197, 28, 2, 7, 14]]


def test_a_repair_succeeds_by_its_outputs_on_hidden_inputs_too():
    target = Program("double", "mul", 1)
    rows = encode([Problem(target, Program("flip", "add", 1), (0, 0, 0, 3, 3, 6))] * 4)
    programs = [target, Program("same", "mul", 3), Program("double", "mul", 3)]
    repairs = torch.tensor([*map(program_tokens, programs), (7, 0, 13)])
    assert repair.visible_passes(repairs, rows).tolist() == [6, 6, 6, 0]
    assert repair.successes(repairs, rows).tolist() == [True, True, False, False]


def test_decoding_is_plain_greedy_decoding_and_the_draft_cannot_leak(model, rows):
    tokens = rows[:, :10]
    for _ in range(3):
        tokens = torch.cat([tokens, model(tokens, 1).argmax(2)], 1)
    blind = torch.cat([rows[:, :10], torch.zeros_like(rows[:, 10:])], 1)
    assert repair.decode(model, rows).equal(tokens[:, 10:])
    assert repair.decode(model, blind).equal(tokens[:, 10:])
    assert 0 < repair.successes(tokens[:, 10:], rows).sum() < len(rows)


def test_samples_follow_the_models_chances(model, rows):
    chances = repair.next_logits(model, rows)[:, 0].softmax(1)
    vaguest = chances.max(1).values.argmin()
    samples = repair.decode(model, rows[vaguest].repeat(600, 1), np.random.default_rng(0))
    shares = samples[:, 0].bincount(minlength=16) / 600
    assert chances[vaguest].max() < 0.8
    assert shares.tolist() == pytest.approx(chances[vaguest].tolist(), abs=0.06)


def test_reranking_passes_more_visible_cases_and_never_fewer(model, rows):
    greedy = repair.visible_passes(repair.decode(model, rows), rows)
    best = repair.visible_passes(repair.rerank(model, rows, 2, np.random.default_rng(0)), rows)
    assert (best >= greedy).all() and (best > greedy).any()


def test_a_permuted_trace_keeps_each_rows_inputs_and_outputs(rows):
    inputs, expected = visible_cases(rows)
    shown, mixed = visible_cases(with_trace(rows, "permuted", np.random.default_rng(0)))
    assert shown.equal(inputs) and mixed.sort().values.equal(expected.sort().values)
    assert (mixed != expected).any(1).float().mean() > 0.9


def test_a_swapped_trace_is_another_rows_and_nothing_else_changes(rows):
    swapped = with_trace(rows, "swapped", np.random.default_rng(0))
    assert sorted(swapped[:, CASES].tolist()) == sorted(rows[:, CASES].tolist())
    assert (swapped[:, CASES] != rows[:, CASES]).any(1).all()
    swapped[:, CASES] = rows[:, CASES]
    assert swapped.equal(rows)
