"""`shotseek evaluate`: one file for each experiment."""

from importlib import import_module

import typer

app = typer.Typer(description="Repeat the papers' experiments, and ours.", no_args_is_help=True)
for _name in ("bags", "tags", "objects", "boxes", "concepts", "captions", "cuts"):
    app.command()(getattr(import_module(f"{__name__}.{_name}"), _name))
