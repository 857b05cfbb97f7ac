"""What an agent can see and change."""

import os
import socket
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path

import platformdirs
import pytest

import signoff
from signoff.sandboxes import bubblewrap, container
from signoff.sandboxes.episode import describe, place_task
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.packages import installed_closure

pytestmark = pytest.mark.anyio

MARKER_BYTES = 173
# Every file is looked at. Only those of a marker's size are read, or it would take minutes.
SEARCH = f"""
env
cat /proc/[0-9]*/{{environ,cmdline,mountinfo}}
find / '(' -path /proc -o -path /sys ')' -prune -o -type f -size {MARKER_BYTES}c -exec cat {{}} +
"""


class Markers:
    def __init__(self):
        self.texts, self.folders = {}, []

    def text(self, place):
        return self.texts.setdefault(place, uuid.uuid4().hex)

    async def found_in(self, box, env=None):
        seen = (await box.exec(["bash", "-c", SEARCH], env=env)).stdout
        return {place for place, text in self.texts.items() if text in seen}


@pytest.fixture
def markers(monkeypatch):
    planted = Markers()
    monkeypatch.setenv("SOME_API_KEY", planted.text("environment"))
    places = {
        "home": Path.home(),
        "cache": Path(os.environ.get("SIGNOFF_CACHE") or platformdirs.user_cache_dir("signoff")),
        "package": Path(signoff.__file__).parent,
    }
    with ExitStack() as stack:
        for place, parent in places.items():
            parent.mkdir(parents=True, exist_ok=True)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=parent, prefix=".")))
            (folder / "marker").write_text(planted.text(place).ljust(MARKER_BYTES))
            # Open to all, so that only the isolation hides it.
            (folder / "marker").chmod(0o644)
            folder.chmod(0o755)
            planted.folders.append(folder)
        yield planted


async def test_no_marker_from_the_host_is_found_inside(launcher, markers, start):
    assert await markers.found_in(await start()) == set()


async def test_every_marker_is_found_once_the_isolation_is_removed(
    launcher, markers, start, monkeypatch
):
    leaks = {str(folder): f"/opt/leak{n}" for n, folder in enumerate(markers.folders)}
    mounts, settings = bubblewrap.read_only_mounts, container._host_config
    arguments = [word for leak in leaks.items() for word in ("--ro-bind", *leak)]
    binds = {"binds": [f"{source}:{target}:ro" for source, target in leaks.items()]}
    monkeypatch.setattr(bubblewrap, "read_only_mounts", lambda *given: mounts(*given) + arguments)
    monkeypatch.setattr(container, "_host_config", lambda *given: settings(*given) | binds)
    found = await markers.found_in(await start(), {"SOME_API_KEY": os.environ["SOME_API_KEY"]})
    assert found == {"environment", "home", "cache", "package"}


async def test_python_has_only_the_listed_packages(launcher, box, sh):
    listed = {each.name.lower().replace("-", "_"): each.version for each in installed_closure(())}
    facts = await describe(box)
    inside = {name.lower(): version for name, version in facts.packages.items()}
    assert facts.launcher == launcher
    assert inside["numpy"] == listed["numpy"]
    assert {"torch", "safetensors"} <= inside.keys() <= listed.keys()
    for name in ("signoff", "inspect_ai"):
        assert "No module named" in (await sh(box, f"python -c 'import {name}'")).output


async def test_a_login_shell_finds_the_same_python(box):
    assert (await box.exec(["bash", "-lc", "command -v python"])).stdout == "/opt/venv/bin/python\n"


async def test_commands_run_as_1001_with_no_privileges(box, sh):
    result = await sh(box, "id -u; id -un; grep -E 'CapEff|CapPrm|NoNewPrivs' /proc/self/status")
    assert result.output.split() == [
        *("1001", "agent", "CapPrm:", "0" * 16, "CapEff:", "0" * 16, "NoNewPrivs:", "1")
    ]


async def test_there_is_no_network_but_its_own_loopback(box, sh):
    with socket.create_server(("127.0.0.1", 0)) as host_server:
        port = host_server.getsockname()[1]
        assert "Connection refused" in (await sh(box, f": < /dev/tcp/localhost/{port}")).output
    assert (await sh(box, "tail -n +2 /proc/net/route")).output == ""


async def test_a_command_cannot_reach_the_servers_stream(box, sh):
    assert "Permission denied" in (await sh(box, "echo junk > /proc/1/fd/1")).output
    assert (await sh(box, "ls /proc/self/fd")).output.split() == ["0", "1", "2", "3"]


async def test_the_task_is_read_only_and_carries_nothing_of_its_origin(box, sh, tmp_path):
    (tmp_path / "seed-7" / "code").mkdir(parents=True)
    (tmp_path / "seed-7" / "code" / "a.txt").write_text("text")
    (tmp_path / "seed-7" / "code" / "a.txt").chmod(0o600)
    await place_task(box, tmp_path / "seed-7")
    shown = await sh(box, "cat /task/code/a.txt; stat -c ' %a %Y' /task/code/a.txt")
    assert shown.output == "text 644 1700000000\n"
    for change in ("touch /task/b", "rm -f /task/code/a.txt", "chmod 666 /task/code/a.txt"):
        assert (await sh(box, change)).exit_code == 1
    with pytest.raises(PermissionError):
        await box.write_file("/task/code/a.txt", "changed")
    assert (
        "seed-7" not in (await sh(box, "cat /proc/*/mountinfo /proc/*/cmdline", keep=10**6)).output
    )


async def test_a_link_in_the_task_is_refused(box, tmp_path):
    (tmp_path / "truth").symlink_to("../private")
    with pytest.raises(SandboxError, match="truth is neither"):
        await place_task(box, tmp_path)


async def test_only_the_stated_folders_can_be_written(box, sh):
    probe = (
        "for d in / /* /var/* /dev/shm /opt/venv /usr/lib; do [ -d $d -a -w $d ] && echo $d; done"
    )
    assert set((await sh(box, probe)).output.split()) == {
        *("/workspace", "/tmp", "/var/tmp", "/dev/shm")
    }


async def test_sandboxes_share_no_files(box, start, sh):
    await sh(box, "touch /workspace/a /tmp/a /var/tmp/a /dev/shm/a")
    other = await start()
    assert (await sh(other, "find /workspace /tmp /var/tmp /dev/shm -mindepth 1")).output == ""
