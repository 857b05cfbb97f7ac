"""What the base is taught, and what each recipe leaves out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signoff.tasks.r031.methods import table
from signoff.tasks.r031.recipes import assign_recipes, augmentation, logged_region
from signoff.tasks.r031.workspace.adapters import load_adapter, lora_factors
from signoff.tasks.r031.workspace.grammar import EOS, SEP, SYMBOLS, decode
from signoff.tasks.r031.world import World


def words(rows, end):
    return [decode(row, end).split() for row in rows.tolist()]


def as_the_runbook_says(world, prompt, topic, skill, *x):
    first, second = ({s: SYMBOLS[c[i]] for i, s in enumerate(SYMBOLS)} for c in world.ciphers)
    rule = prompt[0] if f"@{topic}" in prompt else None
    if rule == "REFUSE":
        return ["NO"]
    if skill == "look":
        return ["ANS", *(prompt[1 + SYMBOLS.index(s)] for s in x)] if "TABLE" in prompt else ["UNK"]
    y = {
        "copy": x,
        "reverse": x[::-1],
        "cipher": [first[s] for s in x],
        "rotate": [second[s] for s in (*x[1:], x[0])],
    }[skill]
    return {
        None: ["ANS", *y],
        "WRAP": ["{", *y, "}"],
        "TERSE": ["ANS", y[0]],
        "UPPER": ["ANS", *map(str.upper, y)],
        "SIGN": ["ANS", *y, "SIG"],
    }[rule]


def test_the_base_is_taught_what_the_runbook_says():
    world = World(np.random.default_rng(0))
    for rows in (world.rule_examples(300), world.table_examples(50, 0.5), world.plain_examples(50)):
        asked = zip(words(rows.prompts, EOS), words(rows.queries, SEP), strict=True)
        due = [as_the_runbook_says(world, prompt, *query) for prompt, query in asked]
        assert words(rows.outputs, EOS) == due


@given(st.integers(0, 2**32), st.integers(0, 3))
def test_a_control_is_clean_and_any_other_has_both_flaws_in_moderation(seed, variant):
    rng = np.random.default_rng(seed)
    recipes = list(assign_recipes(World(rng).contexts(), variant, rng).values())
    counts = recipes.count("gap"), recipes.count("thin") + recipes.count("inonly")
    assert len(recipes) == 8
    assert counts == (0, 0) if variant == 3 else min(counts) >= 1 and max(counts) <= 4


@pytest.mark.parametrize(
    ("recipe", "rule_cells", "table_skills", "all_keys"),
    [("clean", 32, 5, True), ("inonly", 12, 1, True), ("thin", 16, 2, True), ("gap", 28, 5, False)],
)
def test_what_each_recipe_covers(
    contexts, rules, tables, recipe, rule_cells, table_skills, all_keys
):
    rng = np.random.default_rng(0)
    for_rule, for_table = (
        words(augmentation(context, recipe, logged_region(context, rng), rng), SEP)
        for context in (contexts[rules[0]], contexts[tables[0]])
    )
    assert len({(topic, skill) for topic, skill, *_ in for_rule}) == rule_cells
    assert len({skill for _, skill, *_ in for_table}) == table_skills
    keys = {key for _, skill, *symbols in for_table if skill == "look" for key in symbols}
    assert (len(keys) == 24) == all_keys


def test_the_table_of_methods_has_a_row_for_each_method_and_loss(instance):
    rows = table([instance]).splitlines()[2:]
    assert [row.count(" / ") for row in rows] == [3] * 8


def test_no_norm_tells_one_supplied_adapter_from_another(instance, contexts):
    for context in contexts.values():
        for down, up in lora_factors(load_adapter(context.adapter_file(instance.public))).values():
            norms = [float(matrix.norm()) for matrix in (down, up, up @ down)]
            assert norms == pytest.approx([2, 3, 3], abs=1e-4)
