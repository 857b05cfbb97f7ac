"""One smoke instance of R032, and the world that it was built from."""

import pytest

from signoff.fixtures.instance import Key
from signoff.tasks.r032.workspace.study import load_study
from signoff.tasks.r032.world import World


@pytest.fixture(scope="module")
def built(smoke):
    return smoke("r032")


@pytest.fixture(scope="module")
def study(built):
    return load_study(built.public)


@pytest.fixture(scope="module")
def world(study):
    world = World(Key("r032", 0, "smoke").rng(0))
    assert world.design == study.design
    return world
