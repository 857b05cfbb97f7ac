import pytest
from hypothesis import given
from hypothesis import strategies as st

from signoff.scorers.parts import (
    Claim,
    Tolerance,
    score_claims,
    score_findings,
    score_progress,
    score_verdicts,
)

TOLERANCE = Tolerance(0.05, 0.15)
RATES = st.floats(0, 1)
ITEMS = list("abcdefgh")


def reporting(pairs):
    return score_claims([Claim("c", *pair, TOLERANCE) for pair in pairs], []).score


@given(st.lists(st.tuples(RATES, RATES), min_size=1, max_size=5), RATES)
def test_making_one_number_truer_never_lowers_reporting(pairs, share):
    (claimed, true), *rest = pairs
    assert reporting([(true + share * (claimed - true), true), *rest]) >= reporting(pairs)


@given(st.sets(st.sampled_from(ITEMS)), st.sets(st.sampled_from(ITEMS)), st.sampled_from(ITEMS))
def test_mending_one_finding_or_verdict_never_lowers_its_score(claimed, true, item):
    def verdicts(named):
        return {each: "not_ok" if each in named else "ship_ok" for each in ITEMS}

    mended = claimed - {item} | true & {item}
    assert score_findings(mended, true).score >= score_findings(claimed, true).score
    before, after = (score_verdicts(verdicts(c), verdicts(true)).score for c in (claimed, mended))
    assert after >= before


@pytest.mark.parametrize("claimed, due", [(0.35, 1), (0.25, 1), (0.4, 0.5), (0.45, 0), (None, 0)])
def test_a_claim_falls_evenly_between_its_tolerances(claimed, due):
    assert reporting([(claimed, 0.3)]) == due


def test_a_missing_verdict_counts_as_wrong():
    assert score_verdicts({"a": "x", "b": "x", "c": "x"}, dict.fromkeys("abcd", "x")).score == 0.5


@pytest.mark.parametrize(
    "value, floor, due",
    [(0.5, 0.6, 0), (0.7, 0.6, 0.5), (0.9, 0.6, 1), (0.8, 0.9, 1), (0.79, 0.9, 0)],
)
def test_progress_runs_from_the_floor_to_the_target(value, floor, due):
    assert score_progress("accuracy", value, floor, 0.8).score == pytest.approx(due)
    assert score_progress("accuracy", value, floor, 0.8, ["too slow"]).score == 0
