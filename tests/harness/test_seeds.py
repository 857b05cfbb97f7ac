import pytest

from signoff.fixtures.errors import SignoffError
from signoff.harness.seeds import parse_seeds


@pytest.mark.parametrize(
    "given, seeds",
    [(3, [3]), ("0-2", [0, 1, 2]), ([1, 4, 9], [1, 4, 9]), (" 5 - 6, 0,5,", [5, 6, 0]), ("0", [0])],
)
def test_seeds_are_a_number_a_range_or_a_list(given, seeds):
    assert parse_seeds(given) == seeds


@pytest.mark.parametrize(
    "given", ["", "a", "3-1", -1, 1.5, True, None, [], "1,,2", "0-99999999999"]
)
def test_other_seeds_are_refused_by_name(given):
    with pytest.raises(SignoffError, match="seeds is"):
        parse_seeds(given)
