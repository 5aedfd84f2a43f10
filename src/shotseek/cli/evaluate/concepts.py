"""`shotseek evaluate concepts`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.evaluate import paper_options as paper
from shotseek.cli.options import JsonOption
from shotseek.cli.output import print_json, print_table, say


def concepts(
    data: Annotated[
        Path, typer.Argument(description="A folder with labels.csv: path, label, group.")
    ],
    features: paper.FeaturesOption = "both",
    histogram: paper.HistogramOption = "hsv",
    soft: paper.SoftOption = True,
    raw: paper.RawOption = True,
    plot: paper.PlotOption = Path("shotseek-concepts.png"),
    json: JsonOption = False,
) -> None:
    """Concept detection by nearest neighbours: figure 4 of Souvannavong et al. 2004."""
    from shotseek.evaluate.concepts import concept_detection
    from shotseek.evaluate.region_plots import can_plot, plot_detection
    from shotseek.evaluate.region_terms import PaperSettings

    possible = can_plot(plot)
    left_out = []

    def warn(reason: str) -> None:
        left_out.append(reason)
        say(f"Left out: {reason}")

    detections = concept_detection(data, PaperSettings(features, histogram, soft, raw), warn)
    if json:
        print_json(detections)
    else:
        approaches = list(dict.fromkeys(found.approach for found in detections))
        rows: dict[str, list[str]] = {}
        for found in detections:
            rows.setdefault(found.concept, [found.concept]).append(f"{found.average_precision:.3f}")
        print_table(["Concept", *approaches], rows.values(), right=approaches)
    paper.draw(lambda: plot_detection(detections, plot), plot, possible=possible)
    if left_out:
        raise typer.Exit(3)
