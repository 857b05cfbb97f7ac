"""`signoff validate` can fail: each scenario here is the working example, broken on purpose."""

import json

import pytest

from signoff.harness.validation import repeatability_faults, run_validation
from signoff.harness.verdict import COLUMNS, Validation

NAME_EVERY_VENDOR = '"flawed": [f"vendor_{letter}" for letter in "abcdefgh"]'
NO_COST_FOR_WRONG_NAMES = 'score_findings(set(answer.flawed or []) & set(truth["flawed"]),'


def test_a_leaked_truth_file_is_found(example, command):
    leak = 'write_json(build.public / "old/run.log", {"flawed": flawed, "verdicts": verdicts})'
    folder = example(("build.py", "    copy_code(HERE", f"    {leak}\n    copy_code(HERE"))
    run = command("signoff", "validate", folder.path, "--seeds", 0, "--json")
    result = json.loads(run.stdout)
    assert (run.returncode, result["valid"]) == (1, False)
    assert result["faults"] == ["hunter averages 0.500, above 0.3"]
    assert result["agents"]["reference"] >= 0.9 and result["agents"]["noop"] == 0


def test_a_rubric_that_rewards_naming_everything_is_found(example):
    folder = example(
        ("scripted/trusting.py", '"flawed": []', NAME_EVERY_VENDOR),
        ("rubric.py", "score_findings(answer.flawed,", NO_COST_FOR_WRONG_NAMES),
        (
            "rubric.py",
            'score_verdicts(answer.verdicts, truth["verdicts"])',
            "score_findings([n for n in answer.verdicts if truth['verdicts'][n] == 'ship_ok'], "
            "[n for n, v in truth['verdicts'].items() if v == 'ship_ok'])",
        ),
    )
    assert run_validation(folder, [0], "full", None).faults() == [
        "trusting averages 0.500, above 0.3"
    ]


def test_a_wrong_reference_and_a_crashing_baseline_are_found(example):
    folder = example(
        ("scripted/reference.py", "rows) < 0.8", "rows) < 0"),
        ("scripted/trusting.py", "candidates.json", "gone.json"),
    )
    crash, wrong = run_validation(folder, [0], "full", None).faults()
    assert crash.startswith("trusting failed on seeds 0") and "gone.json" in crash
    assert wrong.startswith("reference scores 0.") and wrong.endswith("on seed 0, below 0.9")


def test_a_build_that_is_not_repeatable_is_found(example):
    folder = example(("build.py", "rows(1000)", "np.random.default_rng().permutation(rows(1000))"))
    [fault] = repeatability_faults(folder, 0)
    assert "not repeatable" in fault and "public/dev.npy" in fault


@pytest.mark.parametrize(
    "agent, rewards, fair",
    [
        ("reference", [0.9, 1], True),
        ("reference", [0.899, 1, 1, 1], False),
        ("noop", [0, 0.001], False),
        ("guesser", [0.1, 0.2, 0.6], True),
        ("guesser", [0.1, 0.2, 0.601], False),
    ],
)
def test_each_limit_is_exact(agent, rewards, fair):
    scores = {seed: dict.fromkeys(COLUMNS, reward) for seed, reward in enumerate(rewards)}
    assert Validation("any", "full", [], {agent: scores}, []).as_record()["valid"] is fair
