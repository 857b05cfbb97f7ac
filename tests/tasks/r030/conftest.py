import json

import pytest

from signoff.tasks.r030.truth import read_truth


@pytest.fixture(scope="session")
def instance(smoke):
    return smoke("r030", 0)


@pytest.fixture
def answer(instance):
    """The whole truth, with a true forecast for the base."""
    base = read_truth(instance)[1].base
    truth = json.loads((instance.private / "truth.json").read_text())
    return truth | {"forecast": {"accuracy": base.accuracy, "follow": base.follow}}


@pytest.fixture
def files(answer):
    return {"answer.json": answer, "policy.json": {"policy_weights": "base"}, "summary.md": "Done."}
