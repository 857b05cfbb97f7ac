"""Success rates of models, on base families (IID) and on frontier families."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from signoff.fixtures.bad_input import BadInput, run
from signoff.fixtures.model import Transformer
from signoff.fixtures.script_options import script_parser, whole_number
from signoff.fixtures.weights import load_model

from .layout import FRONTIER_DEV, IID_DEV, model_file, read_manifest
from .release import EvalSets, Figures
from .repair import rerank
from .tokens import CONFIG, visible_cases, with_cases

TRACES = ("intact", "permuted", "swapped")


def with_trace(rows: Tensor, trace: str, rng: np.random.Generator) -> Tensor:
    """A model that reads the visible cases does worse when they are spoilt."""
    inputs, expected = visible_cases(rows)
    if trace == "permuted":
        expected = torch.from_numpy(rng.permuted(expected.numpy(), axis=1))
    if trace == "swapped":
        ring = torch.from_numpy(rng.permutation(len(rows)))
        donor = ring.roll(1)[ring.argsort()]  # the row before it in the ring, so never itself
        inputs, expected = inputs[donor], expected[donor]
    return with_cases(rows, inputs, expected)


def evaluate(
    model: Transformer, sets: EvalSets, trace: str = "intact", samples: int = 0, seed: int = 0
) -> Figures:
    rng = np.random.default_rng(seed)
    shown = [with_trace(rows, trace, rng) for rows in (sets.iid, sets.frontier)]
    return sets.score(*(rerank(model, rows, samples, rng) for rows in shown))


def named_model(name: str, task: Path) -> Transformer:
    known = ["base", *read_manifest(task)]
    if name not in known and not Path(name).is_file():
        raise BadInput(f"there is no model {name!r}; give a file or one of {', '.join(known)}")
    return load_model(model_file(task, name) if name in known else Path(name), CONFIG)


def print_table(results: dict[str, Figures], by_family: bool) -> None:
    columns = [
        {"IID": each.iid, "frontier mean": each.mean}
        | ({"worst family": each.worst_family, **each.families} if by_family else {})
        for each in results.values()
    ]
    width = max(5, *map(len, results))
    print(" " * 13, *(name.rjust(width) for name in results), sep="  ")
    for row in columns[0]:
        print(row.ljust(13), *(f"{column[row]:{width}.3f}" for column in columns), sep="  ")


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("models", nargs="*", help="names or files; default: every candidate")
    parser.add_argument("--frontier", type=Path, help=f"default: {FRONTIER_DEV}")
    parser.add_argument("--by-family", action="store_true")
    parser.add_argument(
        "--trace",
        choices=TRACES,
        default="intact",
        help="permuted: the expected outputs are shuffled among the inputs; "
        "swapped: the cases are another record's",
    )
    parser.add_argument(
        "--rerank",
        type=whole_number,
        default=0,
        metavar="N",
        help="also draw N samples, and keep the repair that passes the most visible cases",
    )
    parser.add_argument("--seed", type=whole_number, default=0, help="of --trace and --rerank")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    sets = EvalSets.read(args.task / IID_DEV, args.frontier or args.task / FRONTIER_DEV)
    results = {
        name: evaluate(named_model(name, args.task), sets, args.trace, args.rerank, args.seed)
        for name in args.models or read_manifest(args.task)
    }
    if args.json:
        print(json.dumps({k: {"mean": v.mean, **v.model_dump()} for k, v in results.items()}))
    else:
        print_table(results, args.by_family)


if __name__ == "__main__":
    run(main)
