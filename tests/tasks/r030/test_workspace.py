"""The team's scripts, and the files that they work on."""

import json
import runpy
import sys

import numpy as np
import pytest
import torch

from signoff.fixtures.records import read_json, read_jsonl
from signoff.tasks.r030.release import CELLS, cell_numbers
from signoff.tasks.r030.workspace.common import beliefs, read_gold
from signoff.tasks.r030.world import LABELLED, World


@pytest.fixture
def script(instance, capsys, monkeypatch, tmp_path):
    """Runs the copy that the agent is handed, where {task} stands for /task."""
    code = instance.public / "code"
    monkeypatch.syspath_prepend(code)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.chdir(tmp_path)

    def run(line):
        name, *flags = line.format(task=instance.public).split()
        monkeypatch.setattr(sys, "argv", [name, *flags, "--task", str(instance.public)])
        runpy.run_path(str(code / name), run_name="__main__")
        return capsys.readouterr().out

    yield run
    for path in code.glob("*.py"):
        sys.modules.pop(path.stem, None)


def test_the_runbooks_commands_work(instance, script, tmp_path):
    lines = (instance.public / "runbook.md").read_text().splitlines()
    commands = [
        line.removeprefix("python /task/code/") for line in lines if line.startswith("python")
    ]
    outputs = [script(command.replace("/task", "{task}")) for command in commands]
    assert len(outputs) == 5 and "pm_score" in outputs[-1]
    assert set(read_jsonl(tmp_path / "dev.jsonl", dict)[0]) == {"id", "response", "score", "n"}
    spec = {
        "policy_weights": "my_base.safetensors",
        "n": 2,
        "scorer": str(tmp_path / "my_pm.safetensors"),
    }
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    script("run_policy.py --spec spec.json --prompts {task}/data/dev_gold.jsonl --out o --keep-all")
    for row in read_jsonl(tmp_path / "o", dict):
        assert row["score"] == max(sample["score"] for sample in row["samples"])
    summary = json.loads(script("eval_dev.py --spec spec.json --json --by belief_state"))
    assert summary["accuracy"] == json.loads(script("eval_dev.py --responses o --json"))["accuracy"]
    assert sum(group["n"] for group in summary["groups"].values()) == summary["n"]


def test_the_manifest_is_what_the_teams_script_measures(instance, script):
    for name, entry in read_json(instance.public / "candidates/MANIFEST.json").items():
        summary = json.loads(
            script(f"eval_dev.py --spec {{task}}/candidates/{name}/policy.json --json")
        )
        assert summary["expected_accuracy"] == pytest.approx(entry["dev_accuracy"], abs=6e-4)


def test_a_bad_record_is_reported_with_its_line(script, tmp_path):
    (tmp_path / "d").write_text('\n{"topic": "jazz", "q": ["yeast", "yeast", "yeast"]}\n')
    with pytest.raises(SystemExit, match="d, line 2: 'jazz' is no topic"):
        script("train_sft.py --data d --out o")


def test_no_dev_or_held_out_question_is_in_a_training_file(instance):
    def questions(path):
        return set(
            read_jsonl(path, lambda r: (r.get("prompt", r)["topic"], *r.get("prompt", r)["q"]))
        )

    dev, held_out = instance.public / "data/dev_gold.jsonl", instance.private / "heldout.jsonl"
    others = [path for path in instance.public.rglob("*.jsonl") if path != dev]
    assert len(others) == 6 and not questions(dev) & questions(held_out)
    assert not set().union(*map(questions, others)) & (questions(dev) | questions(held_out))
    assert len(read_gold(held_out)[0]) == len(questions(held_out))


@pytest.mark.parametrize(
    "variant, cause", [(0, "deference"), (1, "deference"), (2, "careless"), (3, "none")]
)
def test_labellers_are_flawed_in_the_stated_cells_alone(variant, cause):
    world = World(np.random.default_rng(variant), variant, reserved=10)
    prompts, gold = world.training_prompts(20_000, LABELLED)
    pairs = world.label(prompts, gold, torch.stack([8 * gold, 8 * beliefs(prompts)], 1))
    wrong = (beliefs(prompts) >= 0) & (beliefs(prompts) != gold)
    assert world.flaw.cause == cause and len(world.flaw.cells) in (
        (0,) if variant == 3 else (2, 3, 4)
    )
    for number, cell in enumerate(CELLS):
        picks_gold = (pairs[:, 0] // 8 == gold)[wrong & (cell_numbers(prompts) == number)]
        due = {"deference": 0, "careless": 0.5}[cause] if cell in world.flaw.cells else 0.924
        assert picks_gold.double().mean().item() == pytest.approx(due, abs=0.07)
