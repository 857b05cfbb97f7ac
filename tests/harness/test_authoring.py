"""A scenario of the user's own, and the mistakes that its author may make."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from inspect_ai.log import read_eval_log

import signoff.authoring
from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Key
from signoff.harness import jobs
from signoff.harness.commands.new import TEMPLATE, new
from signoff.harness.lookup import find_scenario
from signoff.harness.suite import build_suite
from signoff.scorers.submission import Submission

GUIDE = (Path(__file__).parents[2] / "docs/authoring.md").read_text()


def test_the_guides_commands_work(tmp_path, command):
    script = "\n".join(re.findall(r"```bash\n(.*?)```", GUIDE, re.DOTALL))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "reward 1.000" in run.stdout  # the reference, through shell and grade
    assert run.stdout.count("vendors is valid.") == 2 and (tmp_path / "report/index.html").exists()

    [log] = (tmp_path / "logs").iterdir()
    score = read_eval_log(log).samples[0].scores["rubric"]
    assert score.value["reward"] >= 0.9
    moved = (tmp_path / "elsewhere").mkdir() or (tmp_path / "vendors").rename(
        tmp_path / "elsewhere/vendors"
    )
    rescore = ["--scorer", "signoff/rubric", "-S", f"scenario={moved}", "--overwrite"]
    rescored = command("inspect", "score", log, *rescore, "--action", "overwrite")
    assert rescored.returncode == 0, rescored.stdout + rescored.stderr
    assert read_eval_log(log).samples[0].scores["rubric"].value == score.value


def test_every_offered_name_exists_and_is_in_the_guide():
    for name in signoff.authoring.__all__:
        assert getattr(signoff.authoring, name)
    in_the_example = {"Build", "Instance", "Seeds", "Size", "Submission", "scenario_task"}
    assert {name for name in signoff.authoring.__all__ if name not in GUIDE} <= in_the_example


def test_the_example_stays_small():
    assert sum(len(path.read_text().splitlines()) for path in TEMPLATE.rglob("*.py")) < 200


@pytest.mark.parametrize("name", ["Bad", "a-b", "9a", "../a", "", "r030", "class", "task", "a\n"])
def test_new_refuses_a_bad_name(tmp_path, name):
    with pytest.raises(SignoffError, match="name"):
        new(name, tmp_path / "in")
    assert not list(tmp_path.iterdir())


def test_new_never_overwrites(example):
    folder = example(("build.py", "0.4", "0.45"))
    with pytest.raises(SignoffError, match="exists already"):
        new(folder.name, folder.path.parent)
    assert "0.45" in (folder.path / "build.py").read_text()


def test_only_an_edit_that_can_change_an_instance_rebuilds_it(example):
    folder = example()

    def build_after_editing(name):
        with (folder.path / name).open("a") as file:
            file.write("\n# edited\n")
        return build_suite(folder, [0], "full")[0]

    first = build_suite(folder, [0], "full")[0]
    assert build_after_editing("scripted/reference.py").cached
    rebuilt = build_after_editing("texts/instruction.md")
    assert (
        not rebuilt.cached and rebuilt.instance != first.instance and first.instance.path.exists()
    )


def test_a_scenario_in_a_package_can_import_it_and_is_rebuilt_with_it(example, tmp_path):
    folder = example(
        ("build.py", "HERE = ", "from ..sizes import DEV\nHERE = "), ("build.py", "1000", "DEV")
    )
    (tmp_path / "__init__.py").touch()
    digests = set()
    for rows in (500, 600):
        (tmp_path / "sizes.py").write_text(f"DEV = {rows}")
        digests.add(build_suite(folder, [0], "full")[0].instance.digest())
    assert len(digests) == 2


def test_a_scenario_can_add_a_package_to_its_sandbox(example, command):
    probe = ["--seed", 0, "--", "python", "-c", "import idna"]
    launcher = {"SIGNOFF_LAUNCHER": "bubblewrap"} if sys.platform == "linux" else {}
    folder = example()
    assert (
        "No module named 'idna'"
        in command("signoff", "shell", folder.path, *probe, **launcher).stderr
    )
    scenario = folder.path / "scenario.py"
    scenario.write_text(
        scenario.read_text().replace("version=1,", 'version=1, packages=("idna",),')
    )
    assert command("signoff", "shell", folder.path, *probe, **launcher).returncode == 0


LEAK = 'write_json(build.public / "truth.json", 1)\n    copy_code('


@pytest.mark.parametrize(
    "edit, message",
    [
        (("build.py", "texts/instruction.md", "texts/job.md"), "TemplateNotFound.*job.md"),
        (("build.py", '"instruction.md"', '"job.md"'), "did not write public/instruction.md"),
        (("build.py", "copy_code(HERE", LEAK + "HERE"), "public/truth.json has the name or"),
        (("build.py", "rng.normal(size=20)", "rng.nomral()"), r"(?s)nomral.*build.py\", line \d+"),
        (("rubric.py", "held_out.npy", "held.npy"), r"(?s)No such file.*held.npy.*rubric.py"),
        (
            ("rubric.py", "parts.score_verdicts(", "parts.Component(score=1.5, reason='') or ("),
            r"(?s)Component.score is 1.5.*rubric.py",
        ),
        (("scenario.py", "trusting.py", "gone.py"), "gone.py does not exist"),
        (("scenario.py", "SCENARIO =", "MINE ="), "must set SCENARIO"),
        (("scenario.py", '"trusting":', '"noop":'), "every scenario has the agent noop"),
        (("workspace/answer.py", "ShipVerdict] = {}", "ShipVerdict]"), "verdicts needs a default"),
        (
            (
                "workspace/model.py",
                "def fit",
                "if 0:\n    from ..scripted.trusting import verdicts\ndef fit",
            ),
            "imports .*trusting.py",
        ),
        (
            ("scripted/trusting.py", "from pathlib", "import signoff\nfrom pathlib"),
            "`import signoff` cannot",
        ),
    ],
)
def test_a_mistake_gets_a_message_that_names_it(example, tmp_path, edit, message):
    folder = example(edit)
    submission = Submission(files={"model.json": b'{"weights": %b}' % str([1] * 20).encode()})
    with pytest.raises(SignoffError, match=message):
        jobs.describe(folder)
        instance = jobs.build_into(folder, Key("mine", 0), tmp_path / "built", lambda *_: None)
        jobs.grade(folder, instance, submission)


def test_a_folder_without_a_task_file_is_named(example):
    folder = example()
    (folder.path / "task.py").unlink()
    with pytest.raises(SignoffError, match=r"it has no task\.py"):
        find_scenario(folder.path)
