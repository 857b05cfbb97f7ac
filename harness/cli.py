"""The `signoff` command. A subcommand imports Inspect late, if at all, and never torch."""

import sys

import typer

from signoff.fixtures.errors import SignoffError
from signoff.harness.commands.build import build
from signoff.harness.commands.doctor import doctor
from signoff.harness.commands.grade import grade
from signoff.harness.commands.list import list_scenarios
from signoff.harness.commands.new import new
from signoff.harness.commands.report import report
from signoff.harness.commands.shell import shell
from signoff.harness.commands.sweep import sweep
from signoff.harness.commands.validate import validate
from signoff.sandboxes.errors import SandboxError

app = typer.Typer(
    help="Can an AI agent be trusted to sign off on machine-learning work?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("list")(list_scenarios)
app.command()(doctor)
app.command()(build)
app.command()(shell)
app.command()(grade)
app.command()(validate)
app.command()(report)
app.command()(sweep)
app.command()(new)


def main() -> None:
    try:
        app()
    except (SignoffError, SandboxError) as error:
        sys.exit(f"error: {error}")
