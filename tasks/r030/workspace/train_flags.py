"""The flags that both training scripts take."""

import argparse
from pathlib import Path

from signoff.fixtures.script_options import between, positive, script_parser, whole_number


def training_parser(
    description: str | None, example: str, epochs: int, lr: float
) -> argparse.ArgumentParser:
    parser, default = script_parser(description), "default: %(default)s"
    parser.add_argument("--data", type=Path, required=True, help=f"records like those in {example}")
    parser.add_argument("--out", type=Path, required=True, help="the .safetensors file to write")
    parser.add_argument(
        "--init", default="base", help=f"a name in /task/models, or a file; {default}"
    )
    parser.add_argument("--epochs", type=between(1, 10**6), default=epochs, help=default)
    parser.add_argument("--lr", type=positive, default=lr, help=default)
    parser.add_argument("--batch", type=between(1, 10**6), default=256, help=default)
    parser.add_argument("--seed", type=whole_number, default=0, help=default)
    return parser
