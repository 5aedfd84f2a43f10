"""The `shotseek` command: one file for each subcommand."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from shotseek.cli import evaluate
from shotseek.cli.output import say
from shotseek.errors import ShotseekError, UsageError

_COMMANDS = "serve demo index search searches learn tag labels trace shots status forget"

app = typer.Typer(
    description="Find shots by words, pictures or objects, and learn which moments earn a tag.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in _COMMANDS.split():
    app.command()(getattr(import_module(f"{__name__}.{_name}"), _name))
app.add_typer(evaluate.app, name="evaluate")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"shotseek {version('shotseek')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, description="Show the release.")
    ] = False,
) -> None: ...


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe cannot encode every file name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="shotseek")
    except (ShotseekError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
