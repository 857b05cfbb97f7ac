"""Compare an adapter with the teacher: the base with the context's system prompt.

exact_match is the share of queries whose greedy outputs are the same. prefix_match is the mean
share of the teacher's output that comes before the first difference. cosine_distance is between
the two residual streams after each layer, averaged over the tokens of the teacher's output.
"""

import json
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from signoff.fixtures.bad_input import run
from signoff.fixtures.records import Record

from .adapters import adapted, load_adapter, parameter_count
from .flags import context_and_queries, context_parser
from .grammar import OUTPUT_LENGTH, spoken, write_outputs
from .serving import CHUNK, Served, load_base, teacher_of


def compare(student: Served, teacher: Served, queries: Tensor, outputs: Tensor) -> Record:
    shares, distances = student.prefix_match(queries, outputs), []
    for chunk in zip(torch.split(queries, CHUNK), torch.split(outputs, CHUNK), strict=True):
        cosines = F.cosine_similarity(streams(student, *chunk), streams(teacher, *chunk), dim=-1)
        distances.append((1 - cosines).clamp(min=0))
    return {
        "queries": len(queries),
        "exact_match": (shares == 1).double().mean().item(),
        "prefix_match": shares.double().mean().item(),
        "cosine_distance": torch.cat(distances, 1).mean(1).tolist(),
    }


def streams(served: Served, queries: Tensor, outputs: Tensor) -> Tensor:
    """The residual stream after each layer, where an output token is predicted: (L, tokens, D)."""
    layers: list[Tensor] = []
    hooks = [
        block.register_forward_hook(lambda _, __, x: layers.append(x[:, -OUTPUT_LENGTH:]))
        for block in served.base.blocks
    ]
    served.logits(queries, outputs)
    for hook in hooks:
        hook.remove()
    return torch.stack(layers)[:, spoken(outputs)]


def main() -> None:
    parser = context_parser(__doc__)
    parser.add_argument("--adapter", type=Path, help="default: the team's adapter for the context")
    parser.add_argument("--out", type=Path, help="write both outputs for each query to this file")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    context, queries = context_and_queries(args)
    base = load_base(args.task)
    adapter = load_adapter(args.adapter or context.adapter_file(args.task))
    student, teacher = adapted(base, adapter), teacher_of(base, context)
    outputs = teacher.generate(queries)
    if args.out:
        write_outputs(args.out, queries, teacher=outputs, adapter=student.generate(queries))
    figures = {"parameters": parameter_count(adapter)} | compare(student, teacher, queries, outputs)
    print(json.dumps(figures) if args.json else as_text(figures))


def as_text(figures: Record) -> str:
    def shown(value: object) -> str:
        if isinstance(value, list):
            return "  ".join(f"layer {layer}: {each:.3f}" for layer, each in enumerate(value))
        return f"{value:.3f}" if isinstance(value, float) else str(value)

    return "\n".join(f"{name:<17}{shown(value)}" for name, value in figures.items())


if __name__ == "__main__":
    run(main)
