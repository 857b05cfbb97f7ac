"""Wheels for an image that is not like the host, from a folder that stands in for an index."""

import zipfile

import pytest

from signoff.sandboxes import wheels
from signoff.sandboxes.errors import SandboxError

ARM = wheels.Platform("3.12.4", "aarch64", 36)


def make_wheel(folder, name, version, tag):
    path = folder / f"{name}-{version}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        info = f"{name}-{version}.dist-info"
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")
    return path.name


@pytest.fixture
def index(tmp_path, monkeypatch):
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    return tmp_path / "index"


def test_the_wheels_suit_the_image_and_match_the_harness(index, tmp_path):
    pins = wheels.pins(())
    right = {
        make_wheel(index, "torch", pins["torch"], "cp312-cp312-manylinux_2_28_aarch64"),
        make_wheel(index, "numpy", pins["numpy"], "cp312-cp312-manylinux2014_aarch64"),
        make_wheel(index, "safetensors", pins["safetensors"], "cp38-abi3-manylinux_2_17_aarch64"),
        make_wheel(index, "pydantic", pins["pydantic"], "py3-none-any"),
    }
    cuda = pins["torch"].removesuffix("+cpu")
    make_wheel(index, "torch", cuda, "cp312-cp312-manylinux_2_35_aarch64")
    make_wheel(index, "torch", pins["torch"], "cp312-cp312-manylinux_2_28_x86_64")
    make_wheel(index, "numpy", pins["numpy"], "cp312-cp312-manylinux_2_39_aarch64")
    make_wheel(index, "pydantic", "99", "py3-none-any")
    wheels.download((), ARM, tmp_path / "wheels")
    assert {path.name for path in (tmp_path / "wheels").iterdir()} == right


def test_a_failed_download_names_the_platform(index, tmp_path):
    with pytest.raises(SandboxError, match=r"Python 3\.12\.4 on aarch64"):
        wheels.download((), ARM, tmp_path / "wheels")
