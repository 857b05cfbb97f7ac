from signoff.fixtures.handout import PACKAGE
from signoff.scorers import collect


def test_the_ground_rules_state_the_limits_that_are_applied():
    rules = (PACKAGE / "scorers/texts/ground_rules.md").read_text()
    assert f"under `{collect.FOLDER}` are collected" in rules
    assert f"A file may hold {collect.MAX_FILE_BYTES / 1e6:g} MB" in rules
    assert f"all of them {collect.MAX_TOTAL_BYTES / 1e6:g} MB" in rules
    assert f"up to {collect.MAX_ENTRIES} others" in rules
