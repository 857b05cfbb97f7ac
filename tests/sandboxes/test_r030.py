"""R030 keeps its secrets, and scores the same, wherever it runs."""

import hashlib
from pathlib import Path

import pytest
from anyio.to_thread import run_sync
from inspect_ai.solver import SolverSpec
from inspect_ai.util import Store

from signoff.harness.record import read_episode
from signoff.sandboxes import image
from signoff.sandboxes.episode import place_task
from signoff.tasks import r030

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


def digests(*folders):
    """The size of each file, by its digest."""
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    contents = [path.read_bytes() for path in files if path.suffix != ".pyc"]
    return {hashlib.sha256(data).hexdigest(): len(data) for data in contents if data}


@pytest.mark.anyio
async def test_no_truth_generator_or_reference_is_anywhere_inside(box, smoke):
    instance = await run_sync(smoke, "r030")
    await place_task(box, instance.public)
    public = digests(instance.public)
    secret = digests(instance.private, Path(r030.__file__).parent)
    sizes = "\n".join(map(str, {*secret.values(), *public.values()}))
    search = (
        "find / '(' -path /proc -o -path /sys ')' -prune -o -type f -printf '%s %p\\n' > /tmp/all;"
        "sed 's/.*/^& /' | grep -f - /tmp/all | cut -d ' ' -f 2- | xargs -d '\\n' sha256sum;"
        "env; cat /proc/[0-9]*/{environ,cmdline,mountinfo}"
    )
    seen = (await box.exec(["bash", "-c", search], input=sizes)).stdout
    assert {digest for digest in secret | public if digest in seen} == public.keys()
    assert instance.path.name not in seen
