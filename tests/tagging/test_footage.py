"""Tags from end to end, on videos."""

import csv

import numpy as np

from shotseek.values.selects import Select
from sightings import write_table
from videos import scene, write_frames

RATE, SECONDS, SIZE = 8, 5, (256, 144)
COATS = {"fox": (230, 90, 20), "jay": (20, 60, 240)}


def trap_frames(site, coat, arrives):
    """A fixed, muted view. A visitor, a hundredth of the picture, crosses it for a second."""
    view = scene(site, SIZE) // 3 + 70
    noise = np.random.default_rng([site, arrives])
    for number in range(RATE * SECONDS):
        frame = view + noise.integers(0, 4, view.shape, np.uint8)
        if coat and 0 <= (step := number - arrives * RATE) < RATE:
            left = 30 + 11 * site + 10 * step
            frame[70:88, left : left + 22] = coat
        yield frame


def test_a_small_brief_visitor_is_found_at_sites_never_seen(empty_library, tmp_path):
    truth = {}
    for site in range(8):
        for number, animal in enumerate([*COATS, None, None]):
            path, arrives = tmp_path / f"sites/{site}/IMG_{number}.mp4", (site + number) % 4
            write_frames(path, trap_frames(site, COATS.get(animal), arrives), RATE)
            truth[path] = animal, arrives
    empty_library.index(tmp_path / "sites", channels="layout", workers=1)
    rows = [(str(path), animal or "none") for path, (animal, _) in list(truth.items())[:20]]
    empty_library.learn(write_table(tmp_path / "t.csv", rows))
    tags = [tag for tag in empty_library.tag() if tag.source == "model"]
    unseen = {(path, animal) for path, (animal, _) in list(truth.items())[20:] if animal}
    assert {(tag.path, tag.tag) for tag in tags} == unseen
    assert all(0 <= tag.moments[0].time - truth[tag.path][1] < 1 for tag in tags)


def test_half_the_activities_tag_the_rest_and_a_video_joined_from_them(
    real_library, data, tmp_path
):
    with (data / "activities/labels.csv").open(encoding="utf-8") as file:
        labels = {data / "activities" / row["path"]: row["label"] for row in csv.DictReader(file)}
    names = {path: f"t{sorted({*labels.values()}).index(label)}" for path, label in labels.items()}
    top = {}
    for half in (0, 1):
        seen, unseen = list(names)[half::2], list(names)[1 - half :: 2]
        real_library.learn(write_table(tmp_path / "t.csv", [(str(p), names[p]) for p in seen]))
        top |= {tag.path: tag.tag for tag in reversed(real_library.tag(unseen, all=True))}
    assert np.mean([top[path] == name for path, name in names.items()]) >= 0.8

    parts = [path for path in unseen if top[path] == names[path]][::11][:4]
    lengths = {video.path: video.duration for video in real_library.videos()}
    joined, ends = tmp_path / "joined.mp4", np.cumsum([lengths[path] for path in parts])
    real_library.export([Select(path, 0, lengths[path]) for path in parts], joined)
    real_library.index(joined, channels="meaning,layout")
    judged = {tag.tag: tag for tag in real_library.tag(joined, all=True)}
    own = [judged.pop(names[path]) for path in parts]
    assert [ends.searchsorted(tag.moments[0].time) for tag in own] == [0, 1, 2, 3]
    # Five examples teach a tag well enough to find about five in six of its clips.
    assert sum(tag.present for tag in own) >= 3
    assert sum(tag.present for tag in judged.values()) <= 1
