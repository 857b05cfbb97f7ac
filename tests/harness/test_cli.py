import json
from pathlib import Path

import pytest

from signoff.harness.lookup import built_in_scenarios

TOY = Path(__file__).parents[1] / "toy"


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_help_and_list_import_neither_torch_nor_inspect(command, arguments):
    run = command("signoff", *arguments, PYTHONPROFILEIMPORTTIME=1)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0 and "typer" in imported
    assert not imported & {"torch", "inspect_ai", "ray", "docker"}


def test_build_prints_json_alone_and_list_shows_the_instance(command, tmp_path):
    first, second = (
        json.loads(
            command("signoff", "build", TOY, "--seed", 5, "--json", SIGNOFF_CACHE=tmp_path).stdout
        )
        for _ in range(2)
    )
    assert list(first) == ["path", "digest", "cached", "seconds"]
    assert (first["cached"], second["cached"], first["digest"]) == (False, True, second["digest"])
    assert Path(first["path"], "public/instruction.md").exists()
    listed = command("signoff", "list", SIGNOFF_CACHE=tmp_path).stdout
    assert first["digest"] in listed and all(each.name in listed for each in built_in_scenarios())


def test_work_left_by_shell_can_be_graded(command, smoke, tmp_path):
    truth = (smoke("r030").private / "truth.json").read_text()
    instance = ["r030", "--seed", 0, "--size", "smoke"]
    work = "mkdir submission; cp /task/candidates/bon32/policy.json answer.json submission; exit 7"
    (tmp_path / "answer.json").write_text(truth)
    assert (
        command(
            "signoff", "shell", *instance, "--workspace", tmp_path, "--", "sh", "-c", work
        ).returncode
        == 7
    )
    run = command("signoff", "grade", *instance, tmp_path / "submission", "--json")
    grade = json.loads(run.stdout)
    assert (run.returncode, grade["reward"], grade["diagnosis"], grade["decision"]) == (
        0,
        0.5,
        1,
        1,
    )
    assert list(grade["measured"]) == ["accuracy", "follow", "worst_cell_follow"]
    assert "summary.md is missing from the submission" in grade["problems"]


@pytest.mark.parametrize(
    "arguments, env, message",
    [
        (["build", "r999", "--seed", 0], {}, "There is no scenario 'r999'. Give one of r030"),
        (["validate", "r030", "--seeds", "3-"], {}, "seeds is '3-'"),
        (["build", "r030", "--seed", 0], {"SIGNOFF_CACHE": "/dev/null/x"}, "Set SIGNOFF_CACHE"),
        (
            ["shell", "r030", "--seed", 0],
            {"SIGNOFF_LAUNCHER": "none"},
            "SIGNOFF_LAUNCHER is 'none'",
        ),
    ],
)
def test_bad_input_gets_one_line(command, arguments, env, message):
    run = command("signoff", *arguments, **env)
    assert (run.returncode, run.stdout) == (1, "")
    assert message in run.stderr and len(run.stderr.splitlines()) == 1


def test_doctor_passes_here_and_names_the_fix_where_there_is_no_sandbox(command, tmp_path):
    assert command("signoff", "doctor").returncode == 0
    run = command("signoff", "doctor", PATH=tmp_path, DOCKER_HOST=f"unix://{tmp_path}/no.sock")
    assert run.returncode == 1 and "FAIL sandbox" in run.stdout and "bubblewrap" in run.stdout
