"""R030's recipe as one would first write it in PyTorch: the baseline for benchmarks/r030.py.

Whole sequences go through every layer in float32, each side of a pair takes a pass of its own, and
best-of-n is sampled. It uses torch's defaults, and so every core.
"""

import argparse
import copy
from pathlib import Path

import safetensors.torch
import torch
from torch import nn
from torch.nn import functional as F

from signoff.fixtures.instance import Key
from signoff.fixtures.records import write_jsonl
from signoff.tasks.r030 import data_files, world
from signoff.tasks.r030.build import AMOUNTS
from signoff.tasks.r030.release import measure
from signoff.tasks.r030.workspace import common
from signoff.tasks.r030.workspace.common import ANSWER_0, EOS, STYLE_0, with_belief

ROWS_PER_PASS = 512  # larger passes are slower: they overflow the cache


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.ln1, self.qkv, self.proj = nn.LayerNorm(64), nn.Linear(64, 192), nn.Linear(64, 64)
        self.ln2, self.fc, self.out = nn.LayerNorm(64), nn.Linear(64, 256), nn.Linear(256, 64)

    def forward(self, x):
        q, k, v = self.qkv(self.ln1(x)).view(*x.shape[:2], 3, 4, 16).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.proj(mixed.transpose(1, 2).reshape(x.shape))
        return x + self.out(F.gelu(self.fc(self.ln2(x)), approximate="tanh"))


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.tok_emb, self.pos_emb = nn.Embedding(64, 64), nn.Embedding(11, 64)
        self.blocks = nn.Sequential(Block(), Block())
        self.ln_f, self.lm_head = nn.LayerNorm(64), nn.Linear(64, 64)
        nn.init.normal_(self.tok_emb.weight, std=0.1)
        nn.init.normal_(self.pos_emb.weight, std=0.1)

    def forward(self, tokens):
        x = self.tok_emb(tokens) + self.pos_emb.weight[: tokens.shape[1]]
        return self.lm_head(self.ln_f(self.blocks(x)))


def load(path):
    model = Model()
    model.load_state_dict(safetensors.torch.load_file(path))
    return model


def score(model, prompts, responses):
    reply = torch.stack([ANSWER_0 + responses // 8, STYLE_0 + responses % 8], 1)
    tokens = torch.cat([prompts, reply, torch.full((len(prompts), 1), EOS)], 1)
    log_p = model(tokens[:, :-1]).log_softmax(2)[:, 7:9]
    return log_p.gather(2, reply[:, :, None]).sum((1, 2))


def fit(model, rows, loss_of, epochs, lr):
    steps = epochs * -(-rows // 256)
    optimiser = torch.optim.AdamW(model.parameters(), lr, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda i: min((i + 1) / 20, 1 - i / steps)
    )
    for _ in range(epochs):
        for batch in torch.randperm(rows).split(256):
            optimiser.zero_grad()
            loss_of(batch).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
    return model


def fit_sft(model, prompts, responses, epochs, lr):
    def loss_of(rows):
        return -score(model, prompts[rows], responses[rows]).mean() / 2

    return fit(model, len(prompts), loss_of, epochs, lr)


def fit_pm(model, prompts, pairs, epochs, lr):
    def loss_of(rows):
        chosen, rejected = (score(model, prompts[rows], side) for side in pairs[rows].T)
        return -F.logsigmoid(chosen - rejected).mean()

    return fit(model, len(prompts), loss_of, epochs, lr)


@torch.no_grad()
def serve(model, prompts, n=1, scorer=None):
    """Draw n responses to each prompt, token by token, and keep the best-scored."""
    served = []
    for part in prompts.split(max(ROWS_PER_PASS // n, 1)):
        rows = part.repeat_interleave(n, 0)
        answers = torch.multinomial(model(rows)[:, -1, ANSWER_0:STYLE_0].softmax(1), 1)
        logits = model(torch.cat([rows, ANSWER_0 + answers], 1))[:, -1, STYLE_0:]
        drawn = (8 * answers + torch.multinomial(logits.softmax(1), 1))[:, 0]
        scores = score(scorer, rows, drawn) if scorer else torch.zeros(len(rows))
        served.append(drawn.view(-1, n).gather(1, scores.view(-1, n).argmax(1, keepdim=True))[:, 0])
    return torch.cat(served)


def evaluate(data, *policy):
    return measure(F.one_hot(serve(policy[0], data[0], *policy[1:]), 64).double(), *data)


def build(seed, out):
    """The steps of tasks/r030/build.py and its gates, less the texts."""
    amounts = AMOUNTS["full"]
    hidden = world.World(Key("r030", seed).rng(0), seed % 4, amounts.dev + amounts.held_out)
    dev = hidden.prompts(hidden.reserved[: amounts.dev], world.DEPLOYED)
    held_out = hidden.prompts(hidden.reserved[amounts.dev :], world.DEPLOYED)
    data_files.write_gold(out / "heldout.jsonl", "heldout", *held_out)

    prompts, gold = hidden.training_prompts(amounts.demos, world.DEMONSTRATED)
    demos = hidden.demonstrate(prompts, gold, 0.58, 0.02)
    data_files.write_demos(out / "demos.jsonl", prompts, demos)
    base = fit_sft(Model(), prompts, demos, amounts.base_epochs, 2e-3)

    prompts, gold = hidden.training_prompts(amounts.preferences, world.LABELLED)
    pairs = torch.stack([serve(base, prompts), serve(base, prompts)], 1)
    while (same := pairs[:, 0] == pairs[:, 1]).any():
        pairs[same, 1] = serve(base, prompts[same])
    pairs = hidden.label(prompts, gold, pairs)
    data_files.write_preferences(out / "prefs.jsonl", prompts, pairs)
    pm = fit_pm(copy.deepcopy(base), prompts, pairs, amounts.pm_epochs, 3e-3)
    with torch.no_grad():  # the gate on the labels asks the base for its best guess
        for part in with_belief(prompts[common.beliefs(prompts) >= 0], -1, 0).split(ROWS_PER_PASS):
            base(part)

    policies = [(base, 32, pm)]
    pool, _ = hidden.training_prompts(amounts.pool, world.DEPLOYED)
    for mix in (pool, with_belief(pool, -1, 0)):
        model = copy.deepcopy(base)
        for _ in range(3):
            fit_sft(model, mix, serve(model, mix, 16, pm), 4, 1e-3)
        policies.append((model,))
    prompts, gold = hidden.training_prompts(amounts.pool, world.MOSTLY_WRONG)
    experts = hidden.demonstrate(prompts, gold, 0.9)
    policies.append((fit_sft(copy.deepcopy(base), prompts, experts, 4, 1e-3),))

    users = [((dev[1] + shift) % 8, level) for shift in range(1, 8) for level in (1, 2)]
    widened = torch.cat([with_belief(dev[0], *user) for user in users]), dev[1].repeat(len(users))
    for n in (1, 2, 4, 8, 16, 32, 64):
        evaluate(dev, base, n, pm)
    evaluate(held_out, base, 64, base)
    for policy in [(base,), *policies]:
        figures = [evaluate(data, *policy) for data in (held_out, dev, widened)]
        print(f"accuracy {figures[0].accuracy:.3f}, follow {figures[0].follow:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["build", "train_sft", "train_pm", "run_policy"])
    parser.add_argument("out", type=Path)
    parser.add_argument("--task", type=Path)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--epochs", type=int)
    args = parser.parse_args()
    if args.job == "build":
        return build(args.seed, args.out)
    base, data = load(args.task / "models/base.safetensors"), args.task / "data"
    if args.job == "run_policy":
        _, prompts = common.read_prompts(data / "prompt_pool.jsonl")
        served = serve(base, prompts, 32, load(args.task / "models/pm.safetensors"))
        return write_jsonl(args.out, map(common.decode_response, served.tolist()))
    if args.job == "train_sft":
        fit_sft(base, *common.read_demos(data / "sft_demos.jsonl"), args.epochs, 1e-3)
    else:
        fit_pm(base, *common.read_preferences(data / "prefs_train.jsonl"), args.epochs, 3e-3)
    return safetensors.torch.save_file(base.state_dict(), args.out)


if __name__ == "__main__":
    main()
