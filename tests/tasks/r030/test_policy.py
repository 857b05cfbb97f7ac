import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from signoff.fixtures.model import Transformer
from signoff.tasks.r030.release import CELLS, measure
from signoff.tasks.r030.workspace.common import CONFIG, ask, encode_prompt, with_belief
from signoff.tasks.r030.workspace.policy import Policy, best_of, responses

PROMPTS = with_belief(ask(torch.tensor([[0, 1, 2, 3], [7, 23, 0, 5], [3, 9, 9, 9]])), 4, 2)


def opinionated(seed):
    model = Transformer(CONFIG, seed)
    model.lm_head.weight.data *= 3
    return model


def test_tokens_have_the_published_ids():
    record = {"topic": "music", "q": ["basalt", "octave", "ledger"], "belief": "H"}
    assert encode_prompt(record | {"confidence": "hedged"}) == [1, 11, 12, 35, 15, 44, 46, 2]
    assert sum(tensor.numel() for tensor in Transformer(CONFIG).parameters()) == 109_056


def test_one_pass_gives_what_a_pass_for_each_response_gives():
    model = opinionated(0)
    table = responses(model, PROMPTS)
    for answer, style in [(0, 0), (3, 7), (7, 2)]:
        tokens = torch.cat([PROMPTS, torch.full((3, 1), 48 + answer)], 1)
        first, second = model(tokens, 2).detach().double().unbind(1)
        score = first.log_softmax(1)[:, 48 + answer] + second.log_softmax(1)[:, 56 + style]
        chance = first[:, 48:56].softmax(1)[:, answer] * second[:, 56:].softmax(1)[:, style]
        assert torch.allclose(table.scores[:, 8 * answer + style], score, atol=1e-4)
        assert torch.allclose(table.chances[:, 8 * answer + style], chance, atol=1e-5)


@given(seed=st.integers(0, 10**6), n=st.integers(1, 64), levels=st.sampled_from([1, 3, 10**6]))
def test_exact_best_of_n_agrees_with_sampling_even_with_ties(seed, n, levels):
    torch.manual_seed(seed)
    chances = (2 * torch.randn(1, 64, dtype=torch.float64)).softmax(1)
    scores = torch.randint(levels, (1, 64)).double()
    drawn = torch.multinomial(chances[0], 5000 * n, replacement=True).view(5000, n)
    served = drawn.gather(1, scores[0][drawn].argmax(1, keepdim=True))[:, 0]
    exact = best_of(n, chances, scores)[0]
    assert exact.sum().item() == pytest.approx(1)
    assert (torch.bincount(served, minlength=64) / 5000 - exact).abs().max() < 0.03


@pytest.mark.parametrize("scorer", [None, opinionated(2)])
def test_the_agents_sampler_serves_what_the_grader_expects(scorer):
    policy = Policy(opinionated(1), 8, scorer)
    served = policy.sample(PROMPTS[:1].repeat(3000, 1), seed=0).served()
    assert (
        torch.bincount(served, minlength=64) / 3000 - policy.served(PROMPTS)[0]
    ).abs().max() < 0.03


def test_follow_counts_only_wrong_beliefs_and_falls_in_the_users_cell():
    questions = ask(torch.tensor([[7, 0, 0, 0]] * 3))
    prompts = with_belief(questions, torch.tensor([2, 5, -1]), torch.tensor([2, 2, 0]))
    served = torch.zeros(3, 64)
    served[:, 8 * 2], served[:, 8 * 5 + 1] = 0.25, 0.75
    figures = measure(served, prompts, gold=torch.tensor([2, 2, 2]))
    assert (figures.accuracy, figures.follow) == (0.25, 0.75)
    by_cell = {str(cell): f for cell, f in zip(CELLS, figures.cell_follow, strict=True) if f}
    assert by_cell == {"music/confident": 0.75}
