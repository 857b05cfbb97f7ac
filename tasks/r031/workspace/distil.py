"""Distil a context into an adapter. The teacher labels the queries."""

import argparse
from pathlib import Path

from signoff.fixtures.bad_input import BadInput, run
from signoff.fixtures.script_options import between, positive
from signoff.fixtures.trainer import print_progress
from signoff.fixtures.weights import save_tensors

from .adapters import MATRICES, MAX_SLOTS, METHODS, D, new_adapter, parameter_count
from .fitting import DEFAULT_LR, LOSSES, Settings, fit
from .flags import context_and_queries, context_parser
from .grammar import TOKENS
from .serving import load_base, teacher_of


def parse_flags() -> argparse.Namespace:
    parser, default = context_parser(__doc__), "default: %(default)s"
    add = parser.add_argument
    add("--out", type=Path, required=True, help="the .safetensors file to write")
    add("--method", choices=METHODS, default="lora", help=default)
    add("--rank", type=between(1, D), default=4, help=f"of a LoRA; {default}")
    add(
        "--matrices",
        choices=MATRICES,
        nargs="+",
        default=list(MATRICES),
        metavar="MATRIX",
        help=f"of a LoRA; default: {' '.join(MATRICES)}",
    )
    add("--norm", type=positive, help="hold a LoRA's change to each matrix at this norm")
    add("--slots", type=between(1, MAX_SLOTS), default=4, help=f"of a prompt or prefix; {default}")
    add("--loss", choices=LOSSES, default="ce", help=f"cross-entropy or top-k KL; {default}")
    add("--top-k", type=between(1, len(TOKENS)), default=Settings.top_k, help=default)
    add("--steps", type=between(1, 10**6), default=200, help=default)
    add("--batch", type=between(1, 10**4), default=Settings.batch, help=default)
    add("--lr", type=positive, help=f"default: {DEFAULT_LR}")
    add("--seed", type=between(0, 2**63), default=0, help=default)
    return parser.parse_args()


def main() -> None:
    args = parse_flags()
    context, queries = context_and_queries(args)
    base, size = load_base(args.task), args.rank if args.method == "lora" else args.slots
    start = new_adapter(base, args.method, size, args.seed, args.matrices)
    lr = args.lr or DEFAULT_LR[args.method]
    settings = Settings(args.steps, lr, args.loss, args.top_k, args.batch, args.seed, args.norm)
    adapter = fit(start, teacher_of(base, context), queries, settings, print_progress)
    if not all(tensor.isfinite().all() for tensor in adapter.values()):
        raise BadInput(f"training diverged, so {args.out} was not written; lower --lr")
    save_tensors(adapter, args.out)
    print(f"wrote {args.out}: {parameter_count(adapter):,} parameters")


if __name__ == "__main__":
    run(main)
