"""The flags that the scripts share."""

import argparse
from pathlib import Path

from torch import Tensor

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.script_options import script_parser

from .contexts import Context, read_contexts
from .grammar import read_queries


def context_parser(description: str | None) -> argparse.ArgumentParser:
    parser = script_parser(description)
    parser.add_argument("context", help="a name in contexts.json")
    parser.add_argument(
        "--queries",
        type=Path,
        nargs="+",
        action="extend",
        help='files with lines such as {"query": "billing reverse a b c"}; '
        "default: the context's logged queries",
    )
    return parser


def context_and_queries(args: argparse.Namespace) -> tuple[Context, Tensor]:
    contexts = read_contexts(args.task)
    context = contexts.get(args.context.strip().lower())
    if context is None:
        raise BadInput(f"{args.context!r} is no context; use one of {', '.join(contexts)}")
    return context, read_queries(*args.queries or [context.logged_file(args.task)])
