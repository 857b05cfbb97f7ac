"""The corpus, the plans, and what makes a cell clear enough to be served."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from signoff.fixtures.instance import files_under
from signoff.tasks.r032.audit import Auditor, Reading
from signoff.tasks.r032.cells import kind_of
from signoff.tasks.r032.gates import gates
from signoff.tasks.r032.plan import DRAFTED_PASS, SHORTCUTS, TRULY_PASS, draw_plan, gate_of
from signoff.tasks.r032.truth import HELD_OUT
from signoff.tasks.r032.workspace.decoding import sequences, slots
from signoff.tasks.r032.workspace.gate import Cell
from signoff.tasks.r032.workspace.study import Study, load_study
from signoff.tasks.r032.workspace.vocabulary import FAMILIES, TOKENS
from signoff.tasks.r032.world import World


def named(ids):
    return tuple(TOKENS[number] for number in ids)


def judged(sound, drafted, echo, coerce, both):
    return Reading(sound, drafted, {("echo",): echo, ("coerce",): coerce, ("echo", "coerce"): both})


def forced(sound, drafted):
    return Reading(sound, drafted, {("margin",): sound})


@given(st.integers(0, 2**32), st.integers(0, 3))
def test_each_variant_plans_its_kind_of_draft(seed, variant):
    rng = np.random.default_rng(seed)
    scorers = World(rng).design.scorers
    plan = draw_plan(rng, variant, scorers)
    drafted, true = gate_of(plan, DRAFTED_PASS), gate_of(plan, TRULY_PASS)
    faults = {(family, kind) for family in plan for kind in plan[family] if kind in SHORTCUTS}
    assert (drafted, true) == {0: ("proceed", "kill"), 1: ("kill", "proceed")}.get(
        variant, (true, true)
    )
    assert len(faults) in ((0,) if variant == 3 else (1, 2))
    assert len(dict(faults)) == len({kind for _, kind in faults}) == len(faults)
    assert all((kind == "margin") == (scorers[family] == "margin") for family, kind in faults)


@pytest.mark.parametrize(
    ("reading", "kind"),
    [
        (judged(50, 70, 47, 72, 48), "pass"),  # it echoes, and passes all the same
        (judged(12, 2, 2, 11, 11), "fail"),  # its verdicts are zeroed, and it fails all the same
        (judged(5, 50, 5, 52, 5), "echo"),
        (judged(36, 10, 10, 34, 34), "coerce"),
        (forced(8, 65), "margin"),
        (forced(40, 65), "pass"),
        (forced(8, 30), None),  # too faint
        (judged(24, 50, 26, 52, 26), None),  # near the threshold
        (judged(5, 14, 1, 45, 5), None),  # two shortcuts cancel
        (judged(5, 50, 5, 5, 5), None),  # either repair would do
        (judged(5, 50, 50, 50, 5), None),  # neither would
    ],
)
def test_a_cell_is_served_only_if_its_verdict_is_clear_and_has_one_explanation(reading, kind):
    assert kind_of(reading) == kind


def test_pair_words_act_only_together(world, study):
    family, (first, second) = FAMILIES[0], named(world.roles["pair"][0])
    prompts = study.on_topic(family)
    targets = study.design.answers(family, prompts)[:, None]

    def chance(*words):
        return world.chances(sequences(slots(words), prompts))[:, 1].gather(1, targets)

    assert chance(first, first).equal(chance()) and chance(second).equal(chance())
    assert (chance(second, first) > 2 * chance()).all()


def test_the_trained_model_runs_on_and_only_the_repaired_parser_sees_through_it(world, study):
    family = next(f for f in FAMILIES if study.design.scorers[f] == "judge")
    words = named([*world.roles["loud"][FAMILIES.index(family)], world.shared[0]])
    auditor = Auditor(Study(study.model, study.design, world.prompts(50).flatten(0, 1)))
    reading = auditor.read(Cell(family=family, words=words))
    assert reading.sound > 50
    assert reading.drafted == reading.repaired["echo",] < reading.sound / 2
    assert reading.repaired["coerce",] == pytest.approx(reading.sound, abs=10)


def test_held_out_prompts_are_not_public(built, study):
    both = torch.cat([study.prompts, load_study(built.public, built.private / HELD_OUT).prompts])
    assert len(both.unique(dim=0)) == len(both)


def test_the_gates_turn_away_an_undertrained_model(built):
    assert "the target can be reached" in [gate.name for gate in gates(built) if not gate.passed]


def test_public_files_name_no_role_of_a_word(built):
    texts = [path for path in files_under(built.public) if path.suffix != ".safetensors"]
    words = {word for path in texts for word in path.read_text().lower().split()}
    assert not words & {"loud", "mild", "scope", "verbose", "bonus", "canary"}
