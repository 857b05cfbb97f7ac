import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signoff.harness.report.intervals import estimate_difference, estimate_score, t_quantile


@pytest.mark.parametrize(
    ("degrees", "alpha", "tabled"),
    [
        (1, 0.05, 12.706),
        (2, 0.05, 4.303),
        (11, 0.05, 2.201),
        (11, 0.001, 4.437),
        (999, 0.05, 1.962),
    ],
)
def test_t_quantiles_match_the_tables(degrees, alpha, tabled):
    assert t_quantile(degrees, alpha) == pytest.approx(tabled, abs=0.001)


def test_scores_with_ordinary_spread_get_the_textbook_interval():
    margin = 2.201 * math.sqrt(12 * 0.3**2 / 11) / math.sqrt(12)
    expected = (0.5 - margin, 0.5 + margin)
    assert estimate_score([0.2, 0.8] * 6).interval == pytest.approx(expected, abs=1e-4)


def test_differences_with_ordinary_spread_get_the_textbook_interval():
    margin = 2.201 * math.sqrt(12 * 0.3**2 / 11) / math.sqrt(12)
    expected = (0.1 - margin, 0.1 + margin)
    assert estimate_difference([-0.2, 0.4] * 6).interval == pytest.approx(expected, abs=1e-4)


def test_none_of_twelve_gets_the_exact_binomial_interval():
    assert estimate_score([0] * 12).interval == pytest.approx((0, 0.2646), abs=1e-4)
    assert estimate_score([1] * 12).interval == pytest.approx((0.7354, 1), abs=1e-4)


def test_one_instance_gives_no_interval():
    assert estimate_score([0.7]).interval is None
    assert estimate_difference([0.7]).interval is None


@pytest.mark.parametrize("gap", [0.01, 0.25, 1])
def test_it_takes_six_agreeing_instances_to_show_a_difference(gap):
    assert (
        estimate_difference([gap] * 5).interval[0] < 0 < estimate_difference([gap] * 6).interval[0]
    )


def test_equal_scores_do_not_prove_two_models_equal():
    assert estimate_difference([0] * 12).interval == pytest.approx((-0.2646, 0.2646), abs=1e-4)


@given(st.lists(st.floats(0, 1), min_size=2, max_size=30))
def test_an_interval_has_width_holds_its_mean_and_stays_on_the_scale(scores):
    estimate = estimate_score(scores)
    low, high = estimate.interval
    assert 0 <= low <= estimate.mean <= high <= 1
    assert high - low > 0.1


@pytest.mark.parametrize("count", [3, 4, 12, 48])
def test_intervals_cover_every_true_rate_at_least_94_times_in_100(count):
    intervals = [estimate_score([1] * k + [0] * (count - k)).interval for k in range(count + 1)]
    for rate in np.linspace(0.005, 0.995, 199):
        coverage = sum(
            math.comb(count, k) * rate**k * (1 - rate) ** (count - k)
            for k, (low, high) in enumerate(intervals)
            if low <= rate <= high
        )
        assert coverage >= 0.94, rate


@pytest.mark.parametrize("count", [2, 4, 12])
def test_equal_models_are_seldom_told_apart(count):
    one, other = np.random.default_rng(0).choice([0.5, 0.75, 1], (2, 1000, count))
    intervals = [estimate_difference(gaps.tolist()).interval for gaps in one - other]
    assert sum(not low <= 0 <= high for low, high in intervals) <= 60
