import numpy as np
import pytest
from PIL import Image

from mosaics import mosaic
from shotseek.errors import ShotseekError
from shotseek.evaluate.objects import retrieval_curves
from shotseek.evaluate.region_terms import PaperSettings, paper_regions

HEADER = "path,object,x,y,w,h"


def write_objects(folder, names=None):
    """Four patterned patches, each on three backgrounds that no other picture has."""
    lines = [HEADER]
    for number in range(12):
        picture, x = mosaic(100 + number), 16 * (number % 3)
        picture[:128, x : x + 208] = mosaic(number // 3, number)[:128, :208]
        Image.fromarray(picture).save(folder / f"{number}.png")
        lines.append(f"{number}.png,{names[number] if names else number // 3},{x},0,208,128")
    (folder / "boxes.csv").write_text("\n".join(lines))


def scores(points):
    return {(p.panel, p.curve, p.factors): p.mean_average_precision for p in points}


def test_objects_that_look_alike_are_found_by_every_curve(tmp_path):
    write_objects(tmp_path)
    found = scores(retrieval_curves(tmp_path, PaperSettings("joined")))
    assert found["scales", "all", None] > 0.95
    assert found["feedback", "frames, positive", None] > 0.95
    assert min(found.values()) > 0.7


def test_a_query_gets_no_credit_for_its_own_picture(tmp_path):
    write_objects(tmp_path, names="abc" * 4)
    found = scores(retrieval_curves(tmp_path, PaperSettings("color")))
    assert found["scales", "all", None] < 0.4
    assert found["feedback", "frames, mean", None] > found["feedback", "none", None]


@pytest.mark.parametrize(
    ("settings", "widths"),
    [
        (PaperSettings("color", "hs"), {"color": 32}),
        (PaperSettings("both"), {"color": 64, "texture": 24}),
        (PaperSettings("joined"), {"joined": 88}),
    ],
)
def test_the_settings_choose_the_papers_features(settings, widths):
    regions = paper_regions(mosaic(0), settings)
    assert {name: rows.shape[1] for name, rows in regions.features.items()} == widths
    assert np.unique(regions.scales).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("second", "message"), [("b,0,0,9,9", "two pictures"), ("a,256,0,9,9", "holds no pixel")]
)
def test_truth_that_cannot_be_scored_is_refused(tmp_path, second, message):
    write_objects(tmp_path)
    (tmp_path / "boxes.csv").write_text(f"{HEADER}\n0.png,a,0,0,9,9\n1.png,{second}")
    with pytest.raises(ShotseekError, match=message):
        retrieval_curves(tmp_path, PaperSettings())


def test_the_command_prints_the_curves_and_the_search_and_draws_them(tmp_path, command):
    write_objects(tmp_path)
    done = command("evaluate", "objects", tmp_path, "--plot", tmp_path / "plot.svg")
    assert done.status == 0
    for shown in ("No LSA", "2000 terms", "regions, positive", "precision"):
        assert shown in done.out
        assert shown.replace("No LSA", "without LSA") in (tmp_path / "plot.svg").read_text("utf-8")
    *_, regions, default = done.out.splitlines()
    assert regions.split() == ["region", "channels", "1.000"]
    assert default.startswith("default")


def test_a_plot_that_could_not_be_written_is_refused_before_the_work(tmp_path, command):
    done = command("evaluate", "objects", tmp_path, "--plot", tmp_path / "boxes.csv")
    assert done.status == 2
    assert "Cannot write a plot" in done.err
