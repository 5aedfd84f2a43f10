"""`shotseek evaluate cuts`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import JsonOption, WorkersOption
from shotseek.cli.output import print_json, print_table, short


def cuts(
    data: Annotated[
        Path, typer.Argument(description="A folder with a NAME.cuts.csv for each video.")
    ],
    workers: WorkersOption = None,
    json: JsonOption = False,
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """How well cuts and gradual transitions are found, to within two frames."""
    from shotseek.evaluate.cuts import evaluate_cuts

    scores = evaluate_cuts(data, workers)
    if json:
        print_json(scores)
        return
    headers = ("Found", "Gradual", "False", "Precision", "Recall", "F1", "Video")
    rows = (
        (
            f"{score.found}/{score.transitions}",
            f"{score.graduals_found}/{score.graduals}",
            score.false,
            *(f"{share:.3f}" for share in (score.precision, score.recall, score.f1)),
            short(score.path) if score.path else "All",
        )
        for score in scores
    )
    print_table(headers, rows, right=headers[:-1])
