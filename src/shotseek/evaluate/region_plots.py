"""The retrieval paper's figures, redrawn."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shotseek.errors import ShotseekError, UsageError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from shotseek.evaluate.concepts import Detection
    from shotseek.evaluate.objects import Point

_SUFFIXES = (".png", ".svg", ".pdf")


def can_plot(file: Path) -> bool:
    """Whether Matplotlib is there. A file that could not be written is refused before the work."""
    if file.suffix.lower() not in _SUFFIXES or not file.parent.is_dir():
        raise UsageError(
            f"Cannot write a plot to {file}. Name a {', '.join(_SUFFIXES)} file in a folder "
            "that exists."
        )
    return find_spec("matplotlib") is not None


def plot_retrieval(points: Sequence[Point], file: Path) -> None:
    """Figures 2 and 3: a panel for each comparison, with each curve's no-LSA level dotted."""
    from matplotlib.figure import Figure

    figure = Figure((11, 8), layout="constrained")
    panels = dict.fromkeys(point.panel for point in points)
    for axes, panel in zip(figure.subplots(2, 2).flat, panels, strict=True):
        own = [point for point in points if point.panel == panel]
        for curve in dict.fromkeys(point.curve for point in own):
            scores = {p.factors: p.mean_average_precision for p in own if p.curve == curve}
            sizes = [size for size in scores if size is not None]
            (line,) = axes.plot(sizes, [scores[size] for size in sizes], "o-", label=curve)
            if None in scores:
                axes.axhline(scores[None], color=line.get_color(), linestyle=":")
        axes.set(title=panel, xlabel="projection size", ylabel="mean average precision")
        axes.legend()
    figure.suptitle("Object retrieval. Dotted lines are without LSA.")
    _save(figure, file)


def plot_detection(detections: Sequence[Detection], file: Path) -> None:
    """Figure 4: a bar for each concept and approach."""
    from matplotlib.figure import Figure

    concepts = list(dict.fromkeys(found.concept for found in detections))
    approaches = list(dict.fromkeys(found.approach for found in detections))
    figure = Figure((min(4 + 0.8 * len(concepts), 60), 5), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(concepts))
    width = 0.8 / len(approaches)
    for index, approach in enumerate(approaches):
        heights = [found.average_precision for found in detections if found.approach == approach]
        axes.bar(places - 0.4 + index * width, heights, width, align="edge", label=approach)
    axes.set_xticks(places, concepts, rotation=30, ha="right", parse_math=False)
    axes.set(title="Concept detection", ylabel="average precision at 2,000 shots")
    figure.legend(loc="outside right upper")
    _save(figure, file)


def _save(figure: Figure, file: Path) -> None:
    try:
        figure.savefig(file)
    except OSError as error:
        raise ShotseekError(
            f"{file} cannot be written: {error.strerror}. Name another with --plot."
        ) from error
