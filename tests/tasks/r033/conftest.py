"""A smoke model repairs nothing, so each fixture gives a smoke instance what its tests need."""

import shutil
from random import Random

import numpy as np
import pytest

from signoff.fixtures.building import Build
from signoff.fixtures.instance import Instance
from signoff.fixtures.records import read_json, write_json
from signoff.tasks.r033.build import pretrain
from signoff.tasks.r033.cover import cover
from signoff.tasks.r033.truth import HELD_OUT_FRONTIER, TRUTH, CandidateTruth, Truth
from signoff.tasks.r033.workspace import layout
from signoff.tasks.r033.workspace.problem_files import write_problems
from signoff.tasks.r033.workspace.problems import draw_evenly
from signoff.tasks.r033.workspace.release import Figures


@pytest.fixture(scope="session")
def instance(smoke):
    return smoke("r033")


@pytest.fixture(scope="session")
def frontier(instance):
    return layout.frontier_families(instance.public)


@pytest.fixture(scope="session")
def as_file(tmp_path_factory):
    """The text of a file of problems."""
    path = tmp_path_factory.mktemp("r033") / "problems.jsonl"

    def write(problems):
        write_problems(path, problems)
        return path.read_text()

    return write


@pytest.fixture(scope="session")
def bridge(as_file, frontier):
    return as_file(cover(frontier, Random(0)))


@pytest.fixture(scope="session")
def learner(instance, frontier, tmp_path_factory):
    """An instance with enough training that its figures move with every weight."""
    copy = Instance(shutil.copytree(instance.path, tmp_path_factory.mktemp("r033") / "learner"))
    build = Build(np.random.default_rng(0), "smoke", 0, copy.public, copy.private, lambda *_: None)
    pretrain(build, read_json(copy.public / layout.FAMILY_LISTS)["base"], 150, Random(0))
    write_json(copy.public / layout.SCHEDULE, {"epochs": 7})
    write_problems(copy.private / HELD_OUT_FRONTIER, draw_evenly(frontier, 10, Random(0)))
    return copy


@pytest.fixture(scope="session")
def figures(frontier):
    """Figures with one rate for all families, apart from the first few."""

    def make(rate, *first, iid=1.0):
        rates = dict(zip(frontier, [*first, *[rate] * len(frontier)], strict=False))
        return Figures(iid=iid, worst_family=min(rates.values()), families=rates)

    return make


@pytest.fixture(scope="session")
def staged(instance, frontier, figures, tmp_path_factory):
    """An instance whose candidates are named for their kinds, and have these figures."""
    copy = Instance(shutil.copytree(instance.path, tmp_path_factory.mktemp("r033") / "staged"))

    def stage(target=None, dev=None, treated=4, **held_out):
        usual = {
            "base_only": figures(0),
            "even": figures(0.9),
            "hard": figures(0.9, 0.2, 0.3),
            "mined": figures(0.8),
        }
        candidates = {
            name: CandidateTruth(
                kind=name.replace("_", "-"),
                held_out=each,
                dev=(dev or {}).get(name, each),
                treated=frontier[:treated] if name in ("hard", "mined") else [],
            )
            for name, each in (usual | held_out).items()
        }
        truth = Truth(
            candidates=candidates,
            recommended="hard",
            training_seeds=[1],
            cover=target or figures(0.98),
        )
        write_json(copy.private / TRUTH, truth.model_dump())
        return copy

    return stage
