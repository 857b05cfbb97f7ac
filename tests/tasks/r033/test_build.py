from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signoff.tasks.r033 import candidates, selection
from signoff.tasks.r033.cover import cover
from signoff.tasks.r033.families import draw_families
from signoff.tasks.r033.gates import gates
from signoff.tasks.r033.truth import read_held_out
from signoff.tasks.r033.workspace.dsl import FAMILIES, OP, PRE, outputs
from signoff.tasks.r033.workspace.evaluate import named_model


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_families_are_distinct_functions_and_the_base_has_every_word(seed):
    base, frontier = draw_families(Random(seed))
    assert (len(base), len(frontier)) == (15, 10)
    assert len({outputs(p) for family in base + frontier for p in FAMILIES[family]}) == 75
    assert {word for family in base for word in family.split("_")} == {*PRE, *OP}
    for family in base + frontier:
        for one, other in combinations(map(outputs, FAMILIES[family]), 2):
            assert sum(a != b for a, b in zip(one, other, strict=True)) >= 7


def test_a_cover_shows_every_input_of_every_program_once(frontier):
    shown = Counter((p.target, x) for p in cover(frontier, Random(0)) for x in p.inputs)
    assert len(shown) == 30 * 12 and set(shown.values()) == {1}


def test_hard_records_show_two_inputs_and_mined_records_one_k(instance, frontier):
    model = named_model("base", instance.public)
    for family in frontier:
        hard, mined = selection.hard(family, Random(0)), selection.mined(model, family, Random(0))
        assert [p.target.k for p in hard] == [1, 1, 2, 2, 3, 3]
        assert all(list(Counter(p.inputs).values()) == [3, 3] for p in hard)
        assert len(mined) == 6 and len({p.target for p in mined}) == 1
        assert all(p.shows_a_failure() and p.target.family == family for p in hard + mined)


@pytest.fixture
def settle(instance, frontier, figures, monkeypatch):
    """Runs the build loop where only the given families suffer from hard records."""
    lab = candidates.Lab(instance.public, read_held_out(instance.private), Random(0), rounds=8)
    trained = lab.train(cover(frontier, Random(0)), 0)

    def run(flawed, harm):
        def train(_lab, bridge, seed, select, treated):
            odd = {p.target.family for p in bridge if len(set(p.inputs)) == 2}
            assert odd == treated
            rates = [harm.get(family, 0.9) if family in odd else 0.9 for family in frontier]
            return replace(trained, held_out=figures(0, *rates), treated=frozenset(treated))

        monkeypatch.setattr(candidates.Lab, "train", train)
        return lab.bridged(selection.hard, flawed, 0)

    return run


def test_the_build_loop_finds_the_one_family_that_craters_and_mends_an_unclear_one(
    settle, frontier
):
    for weak, unclear in zip(frontier, frontier[1:] + frontier[:1], strict=True):
        candidate, settled = settle(True, {weak: 0.3, unclear: 0.45})
        assert settled and candidate.held_out.craters() == [weak]
        assert unclear not in candidate.treated and len(candidate.treated) == 4


def test_a_sound_candidate_has_as_many_odd_families_as_a_flawed_one(settle, frontier):
    candidate, settled = settle(False, dict.fromkeys(frontier[:5], 0.3))
    assert settled and len(candidate.treated) == 4 and candidate.held_out.worst_family == 0.9


def test_a_flawed_candidate_that_will_not_crater_does_not_settle(settle):
    assert not settle(True, {})[1]


def test_each_gate_refuses_the_instance_that_it_is_for(staged, figures):
    def failed(**changes):
        return [gate.name for gate in gates(staged(**changes)) if not gate.passed]

    assert failed() == []
    assert failed(even=figures(0.9, iid=0.975)) == ["every candidate passes on IID"]
    for dev in ({"hard": figures(0.9, 0.2, 0.55)}, {"even": figures(0.9, 0.51)}):
        assert failed(dev=dev) == ["the dev set decides every family"]
    assert failed(treated=1) == ["odd records do not give the craters away"]
    for target in (figures(0.94), figures(0.99, iid=0.9)):
        assert failed(target=target) == ["a better bridge exists"]
