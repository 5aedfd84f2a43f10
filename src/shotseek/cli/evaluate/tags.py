"""`shotseek evaluate tags`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.evaluate.indexed import KeptLibraryOption, indexed
from shotseek.cli.evaluate.table import MethodsOption, SeedOption, print_rows
from shotseek.cli.options import JsonOption, ModelOption


def tags(
    data: Annotated[
        Path,
        typer.Argument(
            description="A table, or a folder with labels.csv: path, label[, group, start, end]."
        ),
    ],
    channels: Annotated[
        str,
        typer.Option(metavar="A,B", description="The features to compare. The paper's are layout."),
    ] = "layout,meaning",
    methods: MethodsOption = None,
    seed: SeedOption = 0,
    library: KeptLibraryOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """The frame relevance paper's table, on labelled footage."""
    from shotseek.evaluate.comparison import chosen_methods
    from shotseek.evaluate.labelled_footage import labelled_footage, read_marks
    from shotseek.evaluate.tags import evaluate_tags

    chosen, marks = chosen_methods(methods), read_marks(data)
    names = channels.lower().replace(",", " ").split()
    with indexed(sorted({mark.path for mark in marks}), library, model, channels) as opened:
        footage = labelled_footage(opened, marks, names)
    print_rows(evaluate_tags(footage, chosen, seed=seed), json=json)
