"""What is sent to a worker, and how workers share a machine. Ray itself is in test_cluster.py."""

import shutil
import tempfile
from dataclasses import replace

import anyio
import pytest
from filelock import FileLock

from signoff.fixtures.errors import SignoffError
from signoff.harness.lookup import find_scenario
from signoff.harness.sweep import node
from signoff.harness.sweep.config import read_config
from signoff.harness.sweep.parcel import SentScenario
from signoff.harness.sweep.plan import make_plan
from signoff.harness.sweep.providers import credentials
from signoff.sandboxes import cpus

from .lab import MODEL, make_scenario, write_config


def test_a_scenario_travels_with_its_package_and_without_its_secrets(tmp_path):
    package = tmp_path / "ours"
    make_scenario(package)
    for name in ("__init__.py", "shared.py", "table.csv", ".env", "mine/.env"):
        (package / name).write_text("# text")
    sent = SentScenario.of(find_scenario(package / "mine"))
    shutil.rmtree(package)
    there = sent.install().path.parent
    assert (there / "shared.py").exists()
    assert (there / "table.csv").exists()
    assert not list(there.rglob(".env"))
    with pytest.raises(SignoffError, match="same version of signoff"):
        replace(sent, fingerprint="of other code").install()


def test_only_the_sweeps_own_credentials_travel(home, lab, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "GITHUB_TOKEN", "OPENAI_API_KEY", "EXTRA"):
        monkeypatch.setenv(name, "secret")
    file = write_config(home, models=MODEL, grader="anthropic/judge", env="EXTRA")
    sent = credentials(make_plan(file, read_config(file)))
    assert {"LAB_API_KEY", "LAB_BASE_URL", "ANTHROPIC_API_KEY", "EXTRA"} <= sent.keys()
    assert not {"GITHUB_TOKEN", "OPENAI_API_KEY", "LAB_BUILDS", "PATH"} & sent.keys()


def test_a_sandbox_gets_cpus_that_no_other_worker_holds(tmp_path, monkeypatch):
    machine = list(range(8))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(node, "usable_cpus", machine.copy)
    with node.own_cpus(2) as first:
        assert first == [0, 1]
    [locks] = tmp_path.iterdir()
    with FileLock(locks / "0"), FileLock(locks / "2"), node.own_cpus(2):
        assert anyio.run(cpus.claim, "sandbox", machine, 2) == [1, 3]
        cpus.release("sandbox")
    assert anyio.run(cpus.claim, "sandbox", machine, 8) == machine
    cpus.release("sandbox")
