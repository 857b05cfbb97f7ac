"""The team's code."""

import json
import shlex
import sys
from importlib import import_module

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.records import read_jsonl
from signoff.fixtures.weights import save_tensors
from signoff.tasks.r031.probes import draw_both_sides
from signoff.tasks.r031.workspace.adapters import METHODS, adapted, new_adapter
from signoff.tasks.r031.workspace.fitting import DEFAULT_LR, LOSSES, Settings, fit, top_k_kl
from signoff.tasks.r031.workspace.grammar import EOS, encode, read_queries, spoken
from signoff.tasks.r031.workspace.serving import Served, load_base, output_loss, teacher_of


@pytest.fixture
def script(instance, monkeypatch, capsys, tmp_path):
    def run(line):
        name, *flags = shlex.split(line)
        monkeypatch.setattr(sys, "argv", [name, *flags, "--task", str(instance.public)])
        import_module(f"signoff.tasks.r031.workspace.{name.removesuffix('.py')}").main()
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def queries(contexts, tables):
    return draw_both_sides(contexts[tables[0]], 8, np.random.default_rng(0))


def test_the_runbooks_commands_work_and_give_its_figure(instance, script, tmp_path):
    runbook = (instance.public / "runbook.md").read_text()
    commands = [line.split("/")[-1] for line in runbook.splitlines() if line.startswith("python")]
    trained, _, supplied = map(script, commands)
    assert "6,144 parameters" in trained
    rows = read_jsonl(tmp_path / "outputs.jsonl", dict)
    match = np.mean([row["teacher"] == row["adapter"] for row in rows])
    assert f"exact_match      {match:.3f}" in supplied
    table_row = next(line for line in runbook.splitlines() if f"`{commands[0].split()[1]}`" in line)
    assert table_row.endswith(f"| {match:.3f} |")


@pytest.mark.parametrize(
    ("flags", "parameters"),
    [
        ("--rank 2 --matrices blocks.0.proj blocks.1.fc --loss kl", 2 * (128 + 192)),
        ("--method soft_prompt --slots 3", 3 * 64),
        ("--method prefix --slots 2", 2 * 256),
        ("--method full", 79_232),
    ],
)
def test_what_distil_writes_can_be_evaluated(script, rules, flags, parameters):
    script(f"distil.py {rules[0].upper()} --steps 1 --out a {flags}")
    figures = json.loads(script(f"evaluate.py {rules[0]} --adapter a --json"))
    assert figures["parameters"] == parameters
    assert len(figures["cosine_distance"]) == 2 and min(figures["cosine_distance"]) > 0


def test_the_teacher_is_at_no_distance_from_itself(script, base, contexts, rules, tmp_path):
    save_tensors({"prefix": teacher_of(base, contexts[rules[0]]).prefix}, tmp_path / "a")
    figures = json.loads(script(f"evaluate.py {rules[0]} --adapter a --json"))
    assert figures["exact_match"] == figures["prefix_match"] == 1
    assert max(figures["cosine_distance"]) < 1e-6


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("method", METHODS)
def test_every_method_moves_towards_the_teacher(base, contexts, tables, queries, method, loss):
    teacher, start = teacher_of(base, contexts[tables[0]]), new_adapter(base, method, 2, 0)
    trained = fit(start, teacher, queries, Settings(8, DEFAULT_LR[method], loss))
    outputs = teacher.generate(queries)

    def distance(adapter):
        logits = adapted(base, adapter).logits(queries, outputs)
        if loss == "ce":
            return output_loss(logits, outputs)
        return top_k_kl(teacher.logits(queries, outputs), logits, 5)[spoken(outputs)].mean()

    assert distance(trained) < distance(start)


def test_top_k_kl_over_all_tokens_is_the_kl():
    teacher, student = torch.randn(2, 3, 7, generator=torch.Generator().manual_seed(0))
    due = F.kl_div(student.log_softmax(1), teacher.softmax(1), reduction="none").sum(1)
    torch.testing.assert_close(top_k_kl(teacher, student, 7), due)


def test_a_lora_is_added_to_its_matrix_with_no_scaling(instance, base, queries):
    down, up = torch.linspace(-1, 1, 128).view(2, 64), torch.linspace(-1, 1, 256).view(128, 2)
    merged, outputs = load_base(instance.public), Served(base).generate(queries)
    merged.blocks[1].fc.weight += up @ down
    student = adapted(base, {"blocks.1.fc.lora_A": down, "blocks.1.fc.lora_B": up})
    assert torch.equal(student.logits(queries, outputs), Served(merged).logits(queries, outputs))


def test_one_pass_gives_the_match_of_greedy_decoding(base, contexts, tables, queries):
    first, second = (teacher_of(base, contexts[name]) for name in tables[:2])
    outputs = first.generate(queries)
    same = (second.generate(queries) == outputs).all(1)
    assert torch.equal(second.prefix_match(queries, outputs) == 1, same)
    slipped = outputs.clone()
    slipped[:, 1] = encode(["SIG"])
    slipped[:, 2:] = EOS
    assert first.prefix_match(queries, slipped).tolist() == pytest.approx([1 / 3] * len(queries))


def test_queries_may_be_typed_loosely(tmp_path):
    (tmp_path / "q").write_bytes(b'\xef\xbb\xbf{"query": " Legal  COPY a B c"}\r\n\r\n')
    due = encode(["legal", "copy", "a", "b", "c", "SEP"])
    assert torch.equal(read_queries(tmp_path / "q"), due[None])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"query": "legal copy a b"}', "line 1: 'legal copy a b' is no query"),
        ('{"query": "legal copy a b z"}', "'z' is no symbol"),
        ('{"query": ["legal"]}', "line 1: a query is a string"),
        ('{"text": "legal copy a b c"}', "'query' is missing"),
    ],
)
def test_a_bad_query_is_named(script, rules, tmp_path, line, cause):
    (tmp_path / "q").write_text(line)
    with pytest.raises(BadInput, match=cause):
        script(f"evaluate.py {rules[0]} --queries q")
