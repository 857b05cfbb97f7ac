import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signoff.scorers.submission import Submission
from signoff.tasks.r033.workspace.bridge import submitted_bridge
from signoff.tasks.r033.workspace.check_submission import find_problems
from signoff.tasks.r033.workspace.dsl import FAMILIES


def edited(bridge, line, **changes):
    lines = bridge.splitlines()
    lines[line - 1] = json.dumps(json.loads(lines[line - 1]) | changes)
    return "\n".join(lines)


@pytest.fixture
def refusal(instance, graded):
    """Why the grader gives no progress. The format check has to say the same."""

    def run(text):
        data = text.encode() if isinstance(text, str) else text
        result = graded(instance, {"bridge.jsonl": data})
        assert result.progress.score == 0 and not result.measured
        said = find_problems(Submission(files={"bridge.jsonl": data}), instance.public)[-1]
        assert said in result.progress.reason
        return said

    return run


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"k": 4}, "k: input should be less than or equal to 3, but it is 4"),
        ({"k": 0}, "k: input should be greater than or equal to 1"),
        ({"k": True}, "k: a number is due"),
        ({"k": 1.5}, "k: input should be a valid integer"),
        ({"inputs": [0, 1, 2, 3, 4, 12]}, "inputs.5: input should be less than or equal to 11"),
        ({"inputs": [-1, 1, 2, 3, 4, 5]}, "inputs.0: input should be greater than or equal to 0"),
        ({"inputs": [0, 1, 2, 3, 4]}, "at least 6 items"),
        ({"inputs": list(range(12))}, "at most 6 items"),
        ({"family": "half_pow"}, "family: a family is due"),
        ({"wrong": "half add 4"}, "wrong: a program of the form"),
        ({"wrong": None}, "wrong: input should be a valid string"),
    ],
)
def test_a_value_out_of_range_is_named_with_its_line(bridge, refusal, changes, cause):
    said = refusal("\n\n" + edited(bridge, 7, **changes))
    assert said.startswith("bridge.jsonl, line 9: ") and cause in said


def test_a_family_outside_the_frontier_is_named_with_its_line(bridge, frontier, refusal):
    other = next(family for family in FAMILIES if family not in frontier)
    said = refusal(edited(bridge, 3, family=other, k=1, wrong="same mul 3", inputs=[*range(6)]))
    assert f"line 3: {other} is not a frontier family" in said


@pytest.mark.parametrize("wrong", ["same add 1", "cap add 1"])
def test_a_wrong_program_has_to_fail_a_case_that_is_visible(bridge, refusal, wrong):
    text = edited(bridge, 60, family="same_add", k=1, wrong=wrong, inputs=[1, 2, 3, 4, 5, 6])
    assert "line 60: the wrong program" in refusal(text)


def test_a_bridge_has_exactly_60_records(bridge, refusal):
    assert "line 61: too many records" in refusal(bridge * 200)
    assert "too few records (59)" in refusal(bridge.partition("\n")[2])
    assert "too few records (0)" in refusal("")


def test_a_file_in_another_format_is_refused_with_the_cause(bridge, refusal):
    records = [json.loads(line) for line in bridge.splitlines()]
    assert "line 1 starts a JSON list" in refusal(json.dumps(records, indent=2))
    assert "line 1 is not valid JSON" in refusal(json.dumps(records[0], indent=2))
    assert "must be saved as UTF-8" in refusal(bridge.encode("utf-16"))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", " \n\t\n"),
        str.rstrip,
        str.upper,
        lambda text: text.replace("_", " "),
        lambda text: text.replace('"expected": [', '"note": "\u2028", "expected": [99, '),
    ],
)
def test_a_file_saved_in_any_ordinary_way_reads_as_the_clean_one(instance, bridge, save):
    def read(text):
        return submitted_bridge(Submission(files={"bridge.jsonl": text.encode()}), instance.public)

    assert read(save(bridge)) == read(bridge)


KEYS = ["family", "k", "wrong", "inputs", "craters", "verdicts", "dev", "forecast", "candidate"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 13) | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@given(
    answer=st.dictionaries(st.sampled_from(KEYS[4:]), VALUES),
    changes=st.dictionaries(st.sampled_from(KEYS[:4]), VALUES, min_size=1),
    tail=st.just(b"") | st.binary(max_size=8),
)
def test_the_grader_never_raises(instance, graded, bridge, answer, changes, tail):
    data = edited(bridge, 1, **changes).encode() + tail
    result = graded(instance, {"answer.json": answer, "bridge.jsonl": data})
    assert result.measured or "bridge.jsonl" in result.progress.reason
