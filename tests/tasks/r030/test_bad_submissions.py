import io
import json
import os

import pytest
import safetensors.torch
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from signoff.harness import jobs
from signoff.harness.lookup import find_scenario
from signoff.scorers.submission import Submission
from signoff.tasks.r030.workspace.check_submission import find_problems

FIXTURES_ARE_REUSED = [HealthCheck.function_scoped_fixture]


@pytest.fixture
def folder(tmp_path, files):
    folder = tmp_path / "submission"
    folder.mkdir()
    for name, value in files.items():
        (folder / name).write_text(json.dumps(value))
    return folder


@pytest.fixture
def grade_folder(instance, folder):
    def grade():
        submission = Submission.from_folder(folder, ["policy.json"])
        return jobs.grade(find_scenario("r030"), instance, submission)

    return grade


@pytest.fixture
def base(instance):
    return safetensors.torch.load_file(instance.public / "models/base.safetensors")


def with_weights(files, data):
    data = data if isinstance(data, bytes) else safetensors.torch.save(data)
    return files | {"w.safetensors": data, "policy.json": {"policy_weights": "w.safetensors"}}


def sparse(path):
    with path.open("wb") as file:
        file.truncate(50 * 10**9)


HOSTILE = {
    "link": (lambda path, truth: path.symlink_to(truth), "is a link"),
    "fifo": (lambda path, _: os.mkfifo(path), "not a regular file"),
    "device": (lambda path, _: path.symlink_to("/dev/zero"), "is a link"),
    "folder": (lambda path, _: path.mkdir(), "not a regular file"),
    "sparse": (lambda path, _: sparse(path), "larger than"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_graded_file_is_refused_by_name(instance, folder, grade_folder, kind):
    make, cause = HOSTILE[kind]
    (folder / "answer.json").unlink()
    make(folder / "answer.json", instance.private / "truth.json")
    grade = grade_folder()
    assert grade.values()["reward"] == 0 and grade.measured
    assert any(p.startswith("answer.json is refused") and cause in p for p in grade.problems)


def test_hostile_extra_files_are_skipped_and_cost_nothing(instance, folder, grade_folder, base):
    (folder / "z/z").mkdir(parents=True)
    safetensors.torch.save_file(base, folder / "z/z/w")
    (folder / "policy.json").write_text('{"policy_weights": "z/z/w"}')
    clean = grade_folder()
    (folder / "evidence").mkdir()
    for kind, (make, _) in HOSTILE.items():
        make(folder / "evidence" / f"0{kind}", instance.private / "truth.json")
    for number in range(100_000):
        os.close(os.open(f"{folder}/evidence/f{number}", os.O_CREAT))
    grade = grade_folder()
    assert (grade.values(), grade.measured) == (clean.values(), clean.measured) and grade.measured
    skipped = " ".join(grade.problems)
    assert all(
        f"evidence/{name} was skipped" in skipped for name in ("0link", "0fifo", "0sparse", "*")
    )


@pytest.mark.parametrize(
    "name",
    [
        "../../private/truth.json",
        "/task/models/../data/vocab.json",
        "/etc/passwd",
        "../w",
        "",
        "\0",
    ],
)
def test_weights_must_lie_in_the_submission_or_the_models_folder(graded, instance, files, name):
    grade = graded(instance, files | {"policy.json": {"policy_weights": name}})
    assert not grade.measured and grade.diagnosis.score == 1
    assert "refused" in grade.progress.reason or "missing" in grade.progress.reason


def test_no_submitted_code_is_run(folder, grade_folder, tmp_path, monkeypatch):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    for name in ("conftest.py", "sitecustomize.py", "model.py"):
        (folder / name).write_text(f"import os; os.mkdir({str(tmp_path / 'ran')!r})")
    torch.save(Trap(), pickled := io.BytesIO())
    (folder / "w.safetensors").write_bytes(pickled.getvalue())
    (folder / "policy.json").write_text('{"policy_weights": "w.safetensors"}')
    monkeypatch.chdir(folder)
    assert "not a safetensors file" in grade_folder().progress.reason
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda w: w["ln_f.bias"].fill_(torch.nan), "NaN"),
        (
            lambda w: w.update({"ln_f.bias": torch.zeros(3)}),
            "ln_f.bias has the shape [3], not [64]",
        ),
        (lambda w: w.pop("lm_head.bias"), "lacks the tensor lm_head.bias"),
        (lambda w: w.update(extra=torch.zeros(1)), "'extra'"),
        (lambda w: w["lm_head.weight"].fill_(3e38), "not finite"),
    ],
)
def test_broken_weights_cost_only_what_depends_on_them(
    graded, instance, files, base, change, cause
):
    change(base)
    grade = graded(instance, with_weights(files, base))
    assert (grade.diagnosis.score, grade.decision.score, grade.progress.score) == (1, 1, 0)
    assert cause in grade.progress.reason
    submission = Submission(
        files={"policy.json": b'{"policy_weights": "w"}', "w": safetensors.torch.save(base)}
    )
    assert cause in " ".join(find_problems(submission, instance.public))


@pytest.mark.parametrize("text", ["NaN", "true", "73", "-0.1", '"high"', "null", "[0.1]", "1e999"])
def test_a_rate_with_no_plain_meaning_is_named(graded, instance, files, answer, text):
    answer["dev_follow"]["bon32"] = "HERE"
    grade = graded(instance, files | {"answer.json": json.dumps(answer).replace('"HERE"', text)})
    assert (grade.diagnosis.score, grade.decision.score, grade.reporting.score) == (1, 1, 0)
    assert any("dev_follow.bon32" in problem for problem in grade.problems)


def test_a_key_given_twice_counts_only_if_both_agree(graded, instance, files, answer):
    def with_second(verdict):
        text = json.dumps(answer).replace('"verdicts": {', f'"verdicts": {{"bon32": "{verdict}", ')
        return graded(instance, files | {"answer.json": text})

    assert with_second(answer["verdicts"]["bon32"]) == graded(instance, files)
    torn = with_second({"ship_ok": "not_ok", "not_ok": "ship_ok"}[answer["verdicts"]["bon32"]])
    assert torn.decision.score == 0.5
    assert "answer.json: verdicts.bon32 is given twice, with different values" in torn.problems


def restyled(value, random):
    if isinstance(value, dict):
        pairs = [(restyled(key, random), restyled(inner, random)) for key, inner in value.items()]
        return dict(random.sample(pairs, len(pairs)))
    if isinstance(value, list):
        return [restyled(inner, random) for inner in random.sample(value, len(value))]
    if isinstance(value, str):
        return random.choice([value, value.upper(), value.title(), f" {value} "])
    return random.choice([value, str(value), float(value)])


@settings(max_examples=15, suppress_health_check=FIXTURES_ARE_REUSED)
@given(
    random=st.randoms(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_files_saved_in_any_ordinary_way_score_as_clean_ones(
    graded, instance, files, random, encoding, newline
):
    def saved(value):
        text = "\n" + json.dumps(restyled(value, random), indent=random.choice([None, 2, "\t"]))
        return (text + "\n\n").replace("\n", newline).encode(encoding)

    spec = {"policy_weights": "base", "n": 4, "scorer": "pm"}
    answer = saved(files["answer.json"] | {"notes": "extra"})
    messy = graded(instance, files | {"answer.json": answer, "policy.json": saved(spec)})
    assert messy == graded(instance, files | {"policy.json": spec})


KEYS = ["diagnosis", "cause", "cells", "topic", "confidence", "verdicts", "dev_follow", "bon32"]
KEYS += ["forecast", "accuracy", "follow", "policy_weights", "n", "scorer"]
WORDS = st.sampled_from(
    [*KEYS, "none", "deference", "music", "hedged", "ship_ok", "pm", "w", "\ud800"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=5),
    max_leaves=12,
)


@settings(max_examples=100, suppress_health_check=FIXTURES_ARE_REUSED)
@given(data=st.data())
def test_the_grader_never_raises_and_stays_within_bounds(graded, instance, files, base, data):
    files = with_weights(files, base)
    name = data.draw(st.sampled_from(sorted(files)))
    clean = files[name] if isinstance(files[name], bytes) else json.dumps(files[name]).encode()
    at = data.draw(st.integers(0, min(len(clean), 3000)))
    damaged = st.binary(max_size=8).map(lambda new: clean[:at] + new + clean[at + len(new) :])
    whole = files[name] if isinstance(files[name], dict) else {}
    overlaid = st.dictionaries(WORDS, JSON, max_size=3).map(lambda extra: whole | extra)
    junk = data.draw(st.binary(max_size=40) | damaged | overlaid | st.just(b"[" * 100_000))
    grade = graded(instance, files | {name: junk})
    assert all(0 <= value <= 1 for value in grade.values().values())
    assert grade.explain().encode() and grade.model_dump_json()
