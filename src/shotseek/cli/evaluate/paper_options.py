"""The choices that the retrieval paper leaves open, and where its figures go."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from shotseek.cli.output import say

FeaturesOption = Annotated[
    Literal["color", "texture", "both", "joined"],
    typer.Option(description="'both' has a dictionary for each feature, 'joined' one for the two."),
]
HistogramOption = Annotated[
    Literal["hsv", "hs"], typer.Option(description="4x4x4 bins, or 32 of hue and saturation alone.")
]
SoftOption = Annotated[
    bool,
    typer.Option("--soft/--hard", description="Share a region among its nearest terms, or not."),
]
RawOption = Annotated[
    bool, typer.Option("--raw/--weighted", description="Raw counts, or their roots times idf.")
]
PlotOption = Annotated[
    Path, typer.Option(metavar="FILE", description="A .png, .svg or .pdf to write.")
]


def draw(plot: Callable[[], None], file: Path, *, possible: bool) -> None:
    if possible:
        plot()
        say(f"Wrote {file}")
    else:
        say("No plot was drawn, as Matplotlib is missing. Install shotseek[plot].")
