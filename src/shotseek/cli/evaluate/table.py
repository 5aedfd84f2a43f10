"""What `evaluate bags` and `evaluate tags` share: their options, and printing Table 1."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, Annotated

import typer

from shotseek.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from shotseek.evaluate.comparison import Row

MethodsOption = Annotated[
    str | None,
    typer.Option(
        metavar="A,B",
        description="Some of SVM, TSVM, SML-stand-in, miGraph, MIMLSVM+, P-C2B and BagClassifier.",
    ),
]
SeedOption = Annotated[
    int, typer.Option(ge=0, description="For the folds and the labelled frames.")
]

MEASURES = ["Hamming loss", "One-error", "Coverage", "Ranking loss", "Average precision"]


def print_rows(rows: Iterable[Row], *, json: bool) -> None:
    if json:
        print_json(_flat(row) for row in rows)
        return
    lines = []
    for row in rows:
        say(f"Measured {row.method} ({row.features}, {row.labelled:.0%} labelled).")
        pairs = zip(astuple(row.mean), astuple(row.deviation), strict=True)
        cells = [f"{mean:.3f} ± {deviation:.3f}" for mean, deviation in pairs]
        lines.append([row.features, f"{row.labelled:.0%}", row.method, *cells])
    print_table(["Features", "Labelled", "Method", *MEASURES], lines, right=["Labelled", *MEASURES])


def _flat(row: Row) -> dict[str, object]:
    deviations = {f"{name}_deviation": value for name, value in asdict(row.deviation).items()}
    condition = {"features": row.features, "labelled": row.labelled, "method": row.method}
    return {**condition, **asdict(row.mean), **deviations}
