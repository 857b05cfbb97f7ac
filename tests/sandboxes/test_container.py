"""A Docker engine that stumbles, played by a proxy in front of the real one."""

import re
import select
import socket
import socketserver
import tempfile
import threading
from contextlib import suppress

import pytest

from signoff.sandboxes import engine
from signoff.sandboxes.episode import place_task
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.launchers import SETTING
from signoff.sandboxes.provider import SignoffSandbox

pytestmark = pytest.mark.anyio


def refusal(status):
    body = '{"message": "not just now"}'
    return f"HTTP/1.1 {status} No\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.socket(socket.AF_UNIX) as upstream, suppress(OSError):
            upstream.connect(self.server.upstream)
            lose_reply = False
            while True:
                source = select.select([self.request, upstream], [], [])[0][0]
                data = source.recv(1 << 16)
                if not data or (source is upstream and lose_reply):
                    return
                if source is upstream:
                    self.request.sendall(data)
                    continue
                self.server.sent += data
                fault = self.server.fault_for(data)
                if isinstance(fault, int):
                    self.request.sendall(refusal(fault))
                    return
                lose_reply = lose_reply or fault == "lose the reply"
                upstream.sendall(data)


class Proxy(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path, upstream):
        super().__init__(path, Relay)
        self.upstream, self.faults, self.sent = upstream, [], b""

    def fault_for(self, data):
        if self.faults and self.faults[0][0] in data:
            return self.faults.pop(0)[1]
        return None

    def containers_asked_for(self):
        return [name.decode() for name in re.findall(rb"create\?name=(\S+)", self.sent)]


@pytest.fixture
def proxy(docker_engine, monkeypatch):
    with engine.connect() as api:
        upstream = api._custom_adapter.socket_path
    with tempfile.TemporaryDirectory() as folder, Proxy(f"{folder}/s", upstream) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/s")
        yield server
        server.shutdown()


@pytest.mark.parametrize("fault", [503, "lose the reply"])
@pytest.mark.parametrize("step", [b"/create?name", b"/attach", b"/start", b"/archive", b"DELETE"])
async def test_a_transient_failure_is_retried(proxy, start, containers, tmp_path, step, fault):
    (tmp_path / "file").write_text("text")
    proxy.faults = [(step, fault)]
    box = await start()
    await place_task(box, tmp_path)
    assert await box.read_file("/task/file") == "text"
    box.running.close()
    assert proxy.faults == []
    assert containers(proxy.containers_asked_for()) == set()


@pytest.mark.parametrize(("status", "attempts"), [(500, engine.ATTEMPTS), (400, 1)])
async def test_a_lasting_failure_gives_the_engines_reason(
    proxy, start, containers, status, attempts
):
    proxy.faults = [(b"/start", status)] * 10
    with pytest.raises(SandboxError, match="could not start a sandbox: not just now"):
        await start()
    assert len(proxy.containers_asked_for()) == attempts
    assert containers(proxy.containers_asked_for()) == set()


async def test_a_command_whose_reply_is_lost_is_not_sent_again(proxy, start, sh):
    box = await start()
    proxy.faults = [(b"only once", "lose the reply")]
    with pytest.raises(SandboxError, match="The sandbox died"):
        await sh(box, "echo only once")
    assert proxy.sent.count(b"only once") == 1


async def test_a_run_keeps_its_launcher_when_the_engine_stumbles(proxy, monkeypatch):
    monkeypatch.delenv(SETTING)
    await SignoffSandbox.task_init("test", None)
    proxy.faults = [(b"HTTP/1.1", 503)]
    made = await SignoffSandbox.sample_init("test", None, {})
    await SignoffSandbox.sample_cleanup("test", None, made, False)
    assert (made["default"].running.launcher_name, proxy.faults) == ("docker", [])


async def test_the_engine_enforces_the_limits_too(docker_engine, start):
    box = await start(cpus=1, memory_mb=100, processes=50, workspace_mb=10, tmp_mb=10)
    with engine.connect() as api:
        settings = api.inspect_container(box.running.box.name)["HostConfig"]
    assert (settings["NanoCpus"], settings["PidsLimit"]) == (10**9, 50)
    assert settings["Memory"] == (100 + 10 + 10 + 3 * 256) * 1024**2


async def test_a_base_image_that_cannot_be_pulled_is_named(proxy, start, monkeypatch):
    monkeypatch.setenv("SIGNOFF_BASE_IMAGE", "absent:1")
    proxy.faults = [(b"/images/create", 404)]
    with pytest.raises(SandboxError, match=r"pull absent:1 \(set SIGNOFF_BASE_IMAGE"):
        await start()
