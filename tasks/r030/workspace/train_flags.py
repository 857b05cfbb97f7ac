"""The flags that both training scripts take."""

import argparse
from pathlib import Path

from signoff.fixtures.script_options import script_parser


def training_parser(description: str | None, epochs: int, lr: float) -> argparse.ArgumentParser:
    parser, default = script_parser(description), "default: %(default)s"
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="the .safetensors file to write")
    parser.add_argument("--init", default="base", help="a name in /task/models, or a file")
    parser.add_argument("--epochs", type=count, default=epochs, help=default)
    parser.add_argument("--lr", type=float, default=lr, help=default)
    parser.add_argument("--batch", type=count, default=256, help=default)
    parser.add_argument("--seed", type=int, default=0, help=default)
    return parser


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)
