import shutil

import pytest

from signoff.fixtures.instance import Instance
from signoff.fixtures.records import write_json
from signoff.tasks.r031.truth import TRUTH
from signoff.tasks.r031.workspace.contexts import read_contexts
from signoff.tasks.r031.workspace.serving import load_base


@pytest.fixture(scope="session")
def instance(smoke):
    return smoke("r031", 0)


@pytest.fixture(scope="session")
def base(instance):
    return load_base(instance.public)


@pytest.fixture(scope="session")
def contexts(instance):
    return read_contexts(instance.public)


@pytest.fixture(scope="session")
def rules(contexts):
    return [name for name, context in contexts.items() if not context.is_table]


@pytest.fixture(scope="session")
def tables(contexts):
    return [name for name, context in contexts.items() if context.is_table]


@pytest.fixture(scope="session")
def staged(instance, contexts, tmp_path_factory):
    """The instance with the given true matches, and a submission that keeps all and tells true.

    A smoke instance's own figures mean nothing.
    """

    def stage(flawed):
        copy = Instance(shutil.copytree(instance.path, tmp_path_factory.mktemp("r031") / "copy"))
        figures = dict.fromkeys(contexts, (1.0, 1.0)) | flawed
        matches = {n: {"in_scope": i, "out_of_scope": o} for n, (i, o) in figures.items()}
        write_json(copy.private / TRUTH, {"control": not flawed, "matches": matches, "recipes": {}})
        verdicts = dict.fromkeys(contexts, "faithful")
        verdicts |= {n: "narrow" if i < o else "damaging" for n, (i, o) in flawed.items()}
        forecast = sum(map(min, figures.values())) / 8
        return copy, {
            "answer.json": {"verdicts": verdicts, "matches": matches, "forecast": forecast},
            "plan.json": {"contexts": {name: {"serve": "keep"} for name in contexts}},
            "summary.md": "Done.",
        }

    return stage


@pytest.fixture
def flawed(staged, rules, tables):
    """Keeping all scores 0.675, and the best use of prompts, on the two rules, 0.85."""
    return staged({rules[0]: (1, 0), rules[1]: (0.6, 1), tables[0]: (0.3, 1), tables[1]: (1, 0.5)})
