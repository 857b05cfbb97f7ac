"""A sweep on a real Ray cluster loses a node and then its driver. Run it with .ci/cluster."""

import fcntl
import os
import secrets
import select
import socket
import struct
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from .lab import (
    KEY,
    MODEL,
    SALT,
    Lab,
    assert_no_secret,
    make_scenario,
    read_logs,
    scores,
    wait_until,
    write_config,
)

pytestmark = pytest.mark.skipif(
    not (os.environ.get("SIGNOFF_TEST_CLUSTER") and find_spec("ray")), reason="run .ci/cluster"
)

BIN = Path(sys.executable).parent
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
HEAD = "127.0.0.2:6379"
AGENT = """
from inspect_ai.agent import agent, react

from signoff.agents.shell_tool import shell


@agent
def careful(prompt):
    return react(prompt=prompt, tools=[shell()])
"""
OWN_AGENT = {"model": MODEL, "solver": "mine.py@careful", "solver_args": {"prompt": "Be careful."}}
SETTINGS = {"models": [MODEL, OWN_AGENT], "agents": "reference", "seeds": "0-1", "epochs": 2}
PAID = 8


class Cluster(ExitStack):
    def __init__(self, folder, hidden):
        super().__init__()
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "Ray must not reach a network"
        with socket.socket() as control:  # `ip link set lo up`, where there may be no `ip`
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        self.folder, self.hidden = folder, hidden
        (folder / "home").mkdir(parents=True)
        # Without this file, the head asks a cloud's metadata address where it is.
        (folder / "home/ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        self.env = os.environ | {
            "HOME": str(folder / "home"),
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_TMPDIR": str(folder),
            "RAY_health_check_period_ms": "1000",
            "LAB_BUILDS": str(folder / "builds"),
        }

    def start(self, command, env, **options):
        process = self.enter_context(subprocess.Popen(command, env=self.env | env, **options))
        self.callback(process.kill)
        return process

    def node(self, address, *options):
        """Killing it ends all its processes. It cannot see the driver's files, and has no keys."""
        own = self.folder / address
        own.mkdir()
        apart = ["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"]
        hide = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', self.hidden]
        ray = [BIN / "ray", "start", "--block", f"--node-ip-address={address}", "--num-cpus=1"]
        env = {"SIGNOFF_CACHE": str(own / "cache"), "TMPDIR": str(own), "SIGNOFF_SALT": "its own"}
        with (own / "output").open("w") as output:
            command = [*apart, *hide, *ray, "--object-store-memory=100000000", *options]
            process = self.start(command, env | {"PYTHONUNBUFFERED": "1"}, stdout=output, cwd=own)
        wait_until(lambda: "Ray runtime started" in (own / "output").read_text(), process)
        return process

    def worker(self, address, ports):
        span = [f"--min-worker-port={ports}", f"--max-worker-port={ports + 99}"]
        return self.node(address, f"--address={HEAD}", *span)

    def sweep(self, folder, lab, *options, **env):
        env |= lab.env | {"SIGNOFF_CACHE": str(folder / "cache"), "SIGNOFF_SALT": SALT}
        return self.start([BIN / "signoff", "sweep", "study.yaml", *options], env, cwd=folder)


def kill_node(node):
    """The first process of a namespace ends only once all the others have."""
    first = os.pidfd_open(psutil.Process(node.pid).children()[0].pid)
    node.kill()
    select.select([first], [], [])
    os.close(first)


def metrics(logs):
    return [(score.name, score.metrics) for log in logs for score in log.results.scores]


def study(folder):
    make_scenario(folder)
    (folder / "mine.py").write_text(AGENT)
    write_config(folder, **SETTINGS)
    return folder


def test_a_sweep_outlives_a_node_and_its_driver(tmp_path_factory, command):
    root = tmp_path_factory.mktemp("r")  # short, for Ray's sockets
    calm, rough = study(root / "calm"), study(root / "rough")
    with Cluster(root / "c", hidden=rough) as cluster, Lab() as calm_lab, Lab() as lab:
        local = cluster.sweep(calm, calm_lab, LAB_BUILDS=str(calm / "builds"))
        cluster.node("127.0.0.2", "--head", "--include-dashboard=false")
        worker = cluster.worker("127.0.0.3", 20000)

        # Two episodes finish. Then each node is in the middle of one.
        lab.allowed = 2
        driver = cluster.sweep(rough, lab, "--ray", HEAD)
        wait_until(lambda: lab.held == 2, driver)
        kill_node(worker)

        # The head goes on alone, and then the driver dies in the middle of an episode.
        lab.allowed = 5
        wait_until(lambda: lab.held == 3, driver)
        kept = lambda: [s for log in read_logs(rough) for s in log.samples if s.model_usage]  # noqa: E731
        wait_until(lambda: len(kept()) == lab.finished == 4, driver)
        driver.kill()
        before = {sample.uuid for sample in kept()}

        # The resumed sweep loses a node too, so it ends only if Ray runs that episode again.
        worker = cluster.worker("127.0.0.4", 21000)
        driver = cluster.sweep(rough, lab, "--ray", HEAD)
        wait_until(lambda: lab.held == 5, driver)
        kill_node(worker)
        lab.allowed = 100
        assert driver.wait(600) == local.wait(600) == 0

    logs = read_logs(rough)
    assert scores(logs) == scores(read_logs(calm))
    assert list(scores(logs).values()) == [1] * 12
    assert [log.status for log in logs] == ["success"] * 3
    assert metrics(logs) == metrics(read_logs(calm))
    assert (rough / "logs/study/report/index.html").exists()

    samples = [sample for log in logs for sample in log.samples]
    assert before < {sample.uuid for sample in samples}
    assert (lab.finished, lab.begun) == (PAID, PAID + 3)  # one was cut short by each kill
    assert sorted((cluster.folder / "builds").read_text().split()) == ["0", "1"]
    assert len({(sample.id, sample.store["signoff:episode"]["digest"]) for sample in samples}) == 2

    assert_no_secret(rough)
    for path in filter(Path.is_file, cluster.folder.rglob("*")):
        assert not any(secret.encode() in path.read_bytes() for secret in (KEY, SALT)), path

    # The driver has all that it takes to score again.
    options = ["--model", "none", "--action", "overwrite", "--overwrite"]
    settings = {"SIGNOFF_CACHE": rough / "cache", "LAB_BUILDS": rough / "builds"}
    again = command("inspect", "score", logs[0].location, *options, **settings)
    assert again.returncode == 0, again.stderr
    assert scores(read_logs(rough)) == scores(logs)
