"""`shotseek evaluate objects`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shotseek.cli.evaluate import paper_options as paper
from shotseek.cli.evaluate.indexed import KeptLibraryOption, indexed
from shotseek.cli.options import JsonOption, ModelOption
from shotseek.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from shotseek.evaluate.objects import Point


def objects(
    data: Annotated[
        Path, typer.Argument(description="A folder with boxes.csv: path, object, x, y, w, h.")
    ],
    features: paper.FeaturesOption = "color",
    histogram: paper.HistogramOption = "hs",
    soft: paper.SoftOption = True,
    raw: paper.RawOption = True,
    search: Annotated[
        bool, typer.Option(description="Also index the pictures and score `search --box`.")
    ] = True,
    plot: paper.PlotOption = Path("shotseek-objects.png"),
    library: KeptLibraryOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Object retrieval by region LSA: figures 2 and 3 of Souvannavong et al. 2004."""
    from shotseek.evaluate.objects import retrieval_curves
    from shotseek.evaluate.region_plots import can_plot, plot_retrieval
    from shotseek.evaluate.region_terms import PaperSettings

    possible = can_plot(plot)
    curves = retrieval_curves(data, PaperSettings(features, histogram, soft, raw))
    points = [*curves, *(_search_points(data, library, model) if search else ())]
    if json:
        print_json(points)
    else:
        _print(points)
    paper.draw(lambda: plot_retrieval(curves, plot), plot, possible=possible)


def _search_points(data: Path, library: Path | None, model: Path | None) -> Iterator[Point]:
    from shotseek.evaluate.object_search import evaluate_object_search, read_boxes
    from shotseek.evaluate.objects import Point

    say("Indexing the pictures, to score the search. --no-search leaves this out.")
    pictures = sorted({item.path for item in read_boxes(data)})
    for curve, folder, channels in (
        ("region channels", None, "color,texture"),
        ("default", library, None),
    ):
        with indexed(pictures, folder, model, channels) as opened:
            score = evaluate_object_search(opened, data).mean_average_precision
        yield Point("search", curve, None, score)


def _print(points: Sequence[Point]) -> None:
    """A row for each curve and a column for each projection size; then the search's scores."""
    sizes = [*sorted({point.factors for point in points if point.factors}), None]
    rows: dict[tuple[str, str], dict[int | None, str]] = {}
    for point in points:
        cells = rows.setdefault((point.panel, point.curve), {})
        cells[point.factors] = f"{point.mean_average_precision:.3f}"
    headers = [f"L={size}" if size else "No LSA" for size in sizes]
    curves = [[*key, *map(cells.get, sizes)] for key, cells in rows.items() if key[0] != "search"]
    print_table(["Comparison", "Curve", *headers], curves, right=headers)
    if searches := [[key[1], cells[None]] for key, cells in rows.items() if key[0] == "search"]:
        print()
        print_table(["shotseek search", "Mean AP"], searches, right=["Mean AP"])
