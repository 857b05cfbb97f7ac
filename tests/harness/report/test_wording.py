import pytest

from signoff.harness.report.wording import figure


@pytest.mark.parametrize(
    ("value", "shown"), [(1536.0, "1,536"), (1.0, "1.000"), (0.0, "0.000"), (74.25, "74.250")]
)
def test_counts_have_no_decimals_and_rates_keep_theirs(value, shown):
    assert figure(value) == shown
