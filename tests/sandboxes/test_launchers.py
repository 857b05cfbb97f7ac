"""Choosing a launcher, and what the user is told when none works."""

import os
import socket
from contextlib import contextmanager

import pytest

from signoff.sandboxes import install
from signoff.sandboxes.container import DockerLauncher
from signoff.sandboxes.errors import LauncherUnavailableError, SandboxError
from signoff.sandboxes.launchers import SETTING, choose_launcher


@pytest.fixture
def no_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/s")
    monkeypatch.delenv(SETTING, raising=False)


@contextmanager
def not_root():
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_docker_is_the_default_when_an_engine_answers(docker_engine, monkeypatch):
    monkeypatch.delenv(SETTING)
    assert choose_launcher().name == "docker"


def test_with_no_engine_it_is_bubblewrap(bubblewrap, no_engine):
    assert choose_launcher().name == "bubblewrap"


def test_asking_for_docker_never_gives_bubblewrap(no_engine, monkeypatch):
    monkeypatch.setenv(SETTING, "docker")
    with pytest.raises(SandboxError, match=r"No Docker engine answers .*No such file"):
        choose_launcher()


def test_with_neither_the_error_says_what_to_install(no_engine, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=r"(?s)Install Docker.*bubblewrap"):
        choose_launcher()


def test_an_unknown_launcher_is_refused(monkeypatch):
    monkeypatch.setenv(SETTING, "podman")
    with pytest.raises(SandboxError, match=f"{SETTING} is 'podman'"):
        choose_launcher()


def test_a_socket_that_refuses_this_user_is_named(no_engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("s")
        (tmp_path / "s").chmod(0)
        with pytest.raises(LauncherUnavailableError, match="No Docker engine answers"):
            monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
            DockerLauncher().check()
        monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/s")
        with pytest.raises(LauncherUnavailableError, match="socket refuses this user"), not_root():
            DockerLauncher().check()


@pytest.fixture
def package_manager(no_engine, monkeypatch, tmp_path):
    """A system with no bubblewrap, whose apt-get only records its calls."""
    script = tmp_path / "apt-get"
    script.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.platform", "linux")
    return tmp_path / "calls"


def test_root_installs_bubblewrap(package_manager, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(SystemExit):
        install.main()
    assert package_manager.read_text() == "update -qq\ninstall -y bubblewrap\n"


def test_a_user_without_sudo_is_given_the_command(package_manager, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match="sudo apt-get install -y bubblewrap"):
        install.main()
    assert not package_manager.exists()


def test_nothing_is_installed_where_a_sandbox_works(launcher, capfd):
    with pytest.raises(SystemExit) as ended:
        install.main()
    assert (ended.value.code, capfd.readouterr().out) == (None, "")
