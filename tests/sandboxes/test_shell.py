"""A person's shell in the sandbox, from a process of its own."""

import os
import pty
import subprocess
import sys

import pytest

OPEN_SHELL = """
import sys
from pathlib import Path
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.shell import open_shell
sys.exit(open_shell(Path("task"), Path("work"), sys.argv[1:], SandboxConfig()))
"""
SHELL = [sys.executable, "-c", OPEN_SHELL]


@pytest.fixture(autouse=True)
def folders(launcher, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("task/given", "work/kept", "work/edited", "work/removed"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{name}\n")


def test_streams_exit_code_and_workspace_pass_through(tmp_path):
    script = (
        "cat /task/given kept -; echo err >&2; echo new | tee edited > made; rm removed; exit 7"
    )
    ran = subprocess.run([*SHELL, "sh", "-c", script], input="in", capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (7, "task/given\nwork/kept\nin", "err\n")
    left = {path.name: path.read_text() for path in (tmp_path / "work").iterdir()}
    assert left == {"kept": "work/kept\n", "edited": "new\n", "made": "new\n"}


def test_a_link_out_of_the_workspace_is_not_copied_back(tmp_path):
    command = [*SHELL, "ln", "-s", "/etc/passwd", "link"]
    ran = subprocess.run(command, input="", capture_output=True, text=True)
    assert "Not copied back" in ran.stderr
    assert not (tmp_path / "work" / "link").is_symlink()


def test_a_terminal_outside_gives_a_terminal_inside():
    ours, theirs = pty.openpty()
    ran = subprocess.run(
        [*SHELL, "sh", "-c", "test -t 0 -a -t 1 && exit 5"], stdin=theirs, stdout=theirs
    )
    os.close(ours)
    os.close(theirs)
    assert ran.returncode == 5
