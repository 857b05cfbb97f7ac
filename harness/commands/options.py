"""The options that several commands share."""

from typing import Annotated

import typer

from signoff.fixtures.instance import Size

ScenarioArgument = Annotated[
    str, typer.Argument(help="A name, or the path of a scenario's folder.")
]
SeedOption = Annotated[int, typer.Option(min=0, help="The instance's seed.")]
SizeOption = Annotated[Size, typer.Option(help="A smoke instance is quick, and measures nothing.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
