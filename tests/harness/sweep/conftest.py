import pytest

from .lab import Lab, make_scenario


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """One scenario for all tests, since each new one costs a process to describe and to build."""
    folder = tmp_path_factory.mktemp("project")
    make_scenario(folder)
    return folder


@pytest.fixture
def lab(project, monkeypatch):
    with Lab() as provider:
        for name, value in (provider.env | {"LAB_BUILDS": str(project / "builds")}).items():
            monkeypatch.setenv(name, value)
        yield provider
        provider.allowed = 10**6


@pytest.fixture
def home(project, tmp_path, monkeypatch):
    """The config's folder, which is not where the command is run."""
    (tmp_path / "home").mkdir()
    (tmp_path / "home/mine").symlink_to(project / "mine")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"
