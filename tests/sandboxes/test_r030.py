"""R030 scores the same wherever it runs."""

from pathlib import Path

from inspect_ai.solver import SolverSpec
from inspect_ai.util import Store

from signoff.harness.record import read_episode
from signoff.sandboxes import image

COMPOSE = Path(image.__file__).with_name("compose.yaml")


def test_the_reference_scores_the_same_on_the_stock_provider(docker_engine, run_eval):
    image.tag_for_compose()
    scores = {}
    for sandbox in (None, ("docker", str(COMPOSE))):
        log = run_eval("r030", solver=SolverSpec("signoff/reference"), sandbox=sandbox)
        assert log.status == "success", log.error.traceback
        (sample,) = log.samples
        scores[read_episode(Store(sample.store)).sandbox.launcher] = sample.scores["rubric"].value
    assert scores["docker"] == scores["stock"]
    assert scores["docker"]["reward"] > 0


def test_the_local_sandbox_is_refused(run_eval):
    log = run_eval("r030", solver=SolverSpec("signoff/noop"), sandbox="local")
    assert "The `local` sandbox is refused" in log.samples[0].error.message
