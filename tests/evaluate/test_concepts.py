import pytest

from mosaics import mosaic
from shotseek.errors import ShotseekError
from shotseek.evaluate.concepts import MEAN, concept_detection
from shotseek.evaluate.region_terms import PaperSettings
from videos import write_frames

APPROACHES = ["keyframe", "multi-scale", "multi-frame", "both"]
ESTIMATORS = ["normalised", "signed", "learned weights"]


def write_clips(folder, clips):
    """Each clip is a scene, a label and a group."""
    lines = ["path,label,group"]
    for number, (scene, label, group) in enumerate(clips):
        write_frames(folder / f"{number}.mp4", [mosaic(scene, number)] * 2, rate=2)
        lines.append(f"{number}.mp4,{label},{group}")
    (folder / "labels.csv").write_text("\n".join(lines))


def test_the_command_detects_concepts_by_every_approach_and_lists_a_broken_clip(tmp_path, command):
    write_clips(tmp_path, [(n % 2, ["$day^$", "night"][n % 2], n) for n in range(11)])
    (tmp_path / "10.mp4").write_text("no video")
    plot = tmp_path / "plot.png"
    done = command("evaluate", "concepts", tmp_path, "--json", "--weighted", "--plot", plot)
    assert done.status == 3
    assert "10.mp4" in done.err
    assert [(line["concept"], line["approach"]) for line in done.lines] == [
        (concept, approach)
        for concept in ("$day^$", "night", MEAN)
        for approach in APPROACHES + ESTIMATORS
    ]
    assert min(line["average_precision"] for line in done.lines) > 0.95
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_clips_of_one_group_never_vouch_for_each_other(tmp_path):
    # A scene's clips all have one label, which nothing outside its group foretells.
    write_clips(tmp_path, [(n // 2, "ab"[n // 2 % 2], n // 2) for n in range(20)])
    *_, last = concept_detection(tmp_path, PaperSettings("color"), pytest.fail)
    assert last.average_precision < 0.9


def test_a_label_with_too_few_groups_is_refused(tmp_path):
    write_clips(tmp_path, [(0, "a", 0), (1, "b", 1)])
    with pytest.raises(ShotseekError, match="5 groups"):
        concept_detection(tmp_path, PaperSettings(), pytest.fail)
