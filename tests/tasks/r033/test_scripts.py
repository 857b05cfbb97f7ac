"""The scripts that the agent is handed, and the study that makes the tables in the docs."""

import json
import re
import shlex
import sys
from importlib import import_module
from pathlib import Path

import pytest

from signoff.fixtures.bad_input import run
from signoff.tasks.r033 import study
from signoff.tasks.r033.truth import read_truth
from signoff.tasks.r033.workspace.layout import bridge_file, model_file, read_manifest


@pytest.fixture
def script(instance, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments), f"--task={instance.public}"])
        run(import_module(f"signoff.tasks.r033.workspace.{name}").main)
        return capsys.readouterr().out

    return call


def test_the_runbooks_commands_run_and_give_the_runbooks_figure(instance, script):
    runbook = (instance.public / "runbook.md").read_text()
    commands = re.findall(r"^python /task/code/(\w+)\.py (.*)$", runbook, re.MULTILINE)
    assert len(commands) == 4
    for name, arguments in commands:
        printed = script(name, *shlex.split(arguments.replace("/task", str(instance.public))))
    entry = read_manifest(instance.public)[read_truth(instance).recommended]
    assert re.search(rf"frontier mean +{entry['frontier_mean']:.3f}$", printed)


def test_a_candidates_bridge_and_seed_give_its_very_weights(instance, script):
    for name, entry in read_manifest(instance.public).items():
        bridge = bridge_file(instance.public, name)
        script("finetune", "--bridge", bridge, "--seed", entry["seed"], "--out", "again")
        assert Path("again").read_bytes() == model_file(instance.public, name).read_bytes()


def test_evaluate_gives_the_figures_that_claims_are_checked_against(instance, script):
    truth = read_truth(instance).candidates
    due = {name: {"mean": each.dev.mean, **each.dev.model_dump()} for name, each in truth.items()}
    assert json.loads(script("evaluate", "--json")) == due


def test_evaluate_lists_every_family_with_any_control(script, frontier):
    printed = script("evaluate", "base", "--by-family", "--trace", "swapped", "--rerank", "1")
    assert [line.split()[0] for line in printed.splitlines()[4:]] == frontier


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["evaluate", "best"], "there is no model 'best'"),
        (["evaluate", "--frontier", "empty"], "empty holds no records"),
        (["evaluate", "empty"], "empty is not a safetensors file"),
        (["finetune", "--bridge", "absent", "--out", "x"], "absent"),
        (["sample", "half_pow", "--out", "x"], "there is no family 'half_pow'"),
    ],
)
def test_bad_input_ends_a_script_with_the_cause(script, arguments, cause):
    Path("empty").touch()
    with pytest.raises(SystemExit, match=cause):
        script(*arguments)


def test_public_files_do_not_tell_how_the_flaw_is_made(instance):
    for path in [*instance.public.rglob("*.py"), *instance.public.rglob("*.json")]:
        assert not re.search(r"treated|flawed|\bcover\b|canary", path.read_text()), path


def test_the_study_prints_its_three_tables(instance, capsys):
    study.main(["--seeds", "0", "--size", "smoke"])
    tables = capsys.readouterr().out.strip().split("\n\n")
    assert [len(table.splitlines()) - 2 for table in tables] == [4, 7, 4]
