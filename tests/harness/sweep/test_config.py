"""Reading a config, and what --dry-run makes of it."""

import subprocess
import sys

import pytest

from signoff.fixtures.errors import SignoffError
from signoff.harness.sweep.config import read_config
from signoff.harness.sweep.run import dry_run

from .lab import MODEL, write_config

CLEAN = """\
models: [a/b, c/d]
scenarios: [r030]
seeds: [8, 9, 10]
size: smoke
limits:
  working_limit: 5400
  token_limit: 1000000
"""


def read(folder, content):
    (folder / "c.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_config(folder / "c.yaml")


def dry(home, **settings):
    file = write_config(home, **settings)
    return dry_run(file, read_config(file))


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "  \r\n\r\n"),
        "---\n" + CLEAN + "grader:\nepochs: '1' # one\n",
        CLEAN.replace("working_limit", "Working-Limit").replace("smoke", "Smoke"),
        CLEAN.replace("[a/b, c/d]", "a/b, c/d").replace("[r030]", "r030"),
        CLEAN.replace("[a/b, c/d]", "\n- model: a/b\n-\n- ' c/d'"),
        *(CLEAN.replace("[8, 9, 10]", seeds) for seeds in ("8-10", "10, 9, 8", "[08, 09, 010]")),
        *(CLEAN.replace("5400", time) for time in ("90m", "1.5 Hours", "5,400", "5400.0", "5_400")),
        *(CLEAN.replace("1000000", tokens) for tokens in ("1e6", "1,000,000", "'1000000'")),
    ],
)
def test_any_ordinary_spelling_gives_the_same_sweep(tmp_path, typed):
    assert read(tmp_path, typed) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("", "scenarios: Field required"),
        ("- r030", "lines of `key: value`"),
        (CLEAN + "epoch: 2", r"no key 'epoch'. Did you mean epochs\?"),
        (CLEAN + "  tokens: 2", "limits: There is no key 'tokens'"),
        (CLEAN + "seeds: 3", "line 8: seeds is given twice"),
        (CLEAN + "Seeds: 3", "seeds is given twice"),
        (CLEAN + "epochs: 0", "epochs is 0"),
        (CLEAN + "epochs: yes", "epochs is True"),
        (CLEAN + "\tcpus: 1", "line 8.*not tabs"),
        (CLEAN.replace("5400", "1:30"), "limits.working_limit is '1:30'"),
        (CLEAN.replace("5400", "5ms"), "limits.working_limit is '5ms'"),
        (CLEAN.replace("[8, 9, 10]", "9-3"), "seeds is '9-3'. Give a seed"),
        (CLEAN.replace("c/d", "{model: c/d, args: 3}"), r"models\[1\].args is 3"),
        (CLEAN + "x: !!python/name:os.system", "not valid YAML"),
        (CLEAN.encode() + b"# caf\xe9\n", "not UTF-8"),
        ("#" * 300_000, "larger than 256 KiB"),
        ("a: &a [*a]", "not valid YAML"),
        (
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "more than 100,000 values",
        ),
    ],
    ids=lambda value: ascii(value[-25:]),
)
def test_a_mistake_in_the_file_is_told_with_its_key(tmp_path, typed, told):
    with pytest.raises(SignoffError, match=told):
        read(tmp_path, typed)


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"models": []}, "models: Name at least one"),
        ({"models": [MODEL, "nobody/model"]}, r"models\[1\]: .*nobody"),
        ({"models": [MODEL, MODEL]}, r"models\[1\]: A log could not tell it from models\[0\]"),
        ({"models": [{"model": MODEL, "generate": {"top_p": p}} for p in (1, "1.0")]}, "not tell"),
        ({"models": {"model": MODEL, "args": {"api_key": "k"}}}, r"models\[0\].args.api_key"),
        ({"models": {"model": MODEL, "generate": {"temprature": 1}}}, "generate: .*temperature"),
        ({"models": {"model": MODEL, "generate": {"seed": "x"}}}, r"\].generate.seed is 'x'"),
        ({"models": {"model": MODEL, "solver": "gone.py@agent"}}, r"\].solver: .*gone.py"),
        ({"models": {"args": {}}}, r"models\[0\].model is missing"),
        ({"grader": "judge"}, "grader: "),
        ({"agents": ["oracle"]}, r"agents\[0\]: mine has no agent 'oracle'"),
        ({"scenarios": ["./mine", "r999"]}, r"scenarios\[1\]: There is no scenario"),
        ({"limits": {"token_limit": "lots"}}, "limits.token_limit: "),
        ({"limits": {"token_limit": 0}}, "limits.token_limit: "),
        ({"limits": {"cost_limit": 5}}, "prices: cost_limit needs the price of"),
        ({"seeds": "0-9999", "epochs": 101}, "seeds and epochs"),
        ({"log_dir": "mine/out"}, "log_dir: .* part of the scenario"),
        ({"log_dir": "s3://bucket"}, "log_dir: "),
        ({"report_dir": "study.yaml"}, "report_dir: "),
    ],
)
def test_a_mistake_in_the_sweep_is_told_with_its_key(home, lab, settings, told):
    with pytest.raises(SignoffError, match=told):
        dry(home, **{"models": MODEL} | settings)


def test_a_dry_run_gives_the_most_time_and_tokens_and_starts_nothing(home, lab, monkeypatch):
    monkeypatch.delenv("LAB_API_KEY")
    limits = {"working_limit": "1h", "time_limit": "30m", "token_limit": "2m", "cost_limit": 1.5}
    prices = {MODEL: {"input": 1, "output": 1, "input_cache_write": 1, "input_cache_read": 1}}
    told = dry(
        home, models=MODEL, agents="noop", seeds="5-7,9", epochs=3, limits=limits, prices=prices
    )
    assert f"{MODEL} on mine (models[0]): 12 of 12 episodes to run, on seeds 5-7,9" in told
    assert "4 instances" in told
    assert "at most 12 hours of episodes, or 24 CPU hours" in told
    assert "at most 24,000,000" in told
    assert "at most 18.00" in told
    assert "LAB_API_KEY" in told.rpartition("Not ready")[2]
    assert not (home / "logs").exists()
    assert lab.begun == 0


def test_help_imports_nothing_heavy():
    program = "import sys, signoff.harness.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "signoff.harness.commands.sweep" in loaded
    assert not {"ray", "torch", "inspect_ai"} & set(loaded)
