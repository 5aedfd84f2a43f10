"""`shotseek evaluate boxes`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.evaluate.indexed import KeptLibraryOption, indexed
from shotseek.cli.options import JsonOption, ModelOption
from shotseek.cli.output import print_json, print_table


def boxes(
    data: Annotated[
        Path, typer.Argument(description="A folder with boxes.csv: path, object, x, y, w, h.")
    ],
    channels: Annotated[
        str | None, typer.Option(metavar="A,B", description="Channels to index. Default: all.")
    ] = None,
    library: KeptLibraryOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Mean average precision of `search --box`, and what one round of feedback adds."""
    from shotseek.evaluate.object_search import evaluate_object_search, read_boxes

    pictures = sorted({item.path for item in read_boxes(data)})
    with indexed(pictures, library, model, channels) as opened:
        scores = evaluate_object_search(opened, data)
    if json:
        print_json([scores])
        return
    means = (scores.mean_average_precision, scores.before_feedback, scores.after_feedback)
    headers = ["Queries", "Mean AP", "Unjudged, before feedback", "After"]
    cells = ["none left" if mean is None else f"{mean:.3f}" for mean in means]
    print_table(headers, [[scores.queries, *cells]], right=headers)
