"""Through the real model: photographs of things, pasted on other photographs."""

from itertools import product

import numpy as np
import pytest
from PIL import Image
from skimage import data

from shotseek import Library
from shotseek.encoder.siglip import Encoder
from shotseek.search import objects

THINGS = {
    "cat": Image.fromarray(data.chelsea()[:, 60:400]),
    "astronaut": Image.fromarray(data.astronaut()[20:330, 90:370]),
    "cup": Image.fromarray(data.coffee()[10:380, 90:480]),
}
SCENES = {
    "brick": (data.brick(), (30, 30, 150, 140)),
    "grass": (data.grass(), (250, 150, 190, 180)),
    "sky": (data.rocket(), (300, 20, 140, 130)),
    "cells": (data.immunohistochemistry(), (40, 170, 170, 160)),
}
SIZE = (480, 360)


def pasted(thing, scene):
    background, (x, y, w, h) = SCENES[scene]
    picture = Image.fromarray(background).convert("RGB").resize(SIZE)
    picture.paste(thing.resize((w, h)), (x, y))
    return picture


def area_in(scene):
    return tuple(np.divide(SCENES[scene][1], SIZE * 2))


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pasted")
    for thing, scene in product(THINGS, SCENES):
        pasted(THINGS[thing], scene).save(folder / f"{thing}-{scene}.png")
    with Library(tmp_path_factory.mktemp("pasted-library")) as library:
        library.index(folder, photos=True, channels=["meaning"])
        with library._store.snapshot() as snapshot:
            yield snapshot


@pytest.fixture(scope="module")
def names(snapshot):
    """For each row, its thing and its scene."""
    videos = map(snapshot.video, snapshot.pictures["video"].tolist())
    return np.array([video.paths[0].stem.split("-") for video in videos])


def ask(snapshot, thing, scene):
    picture = np.array(pasted(thing, scene))
    query = objects.describe_object(snapshot, Encoder.load(), picture, area_in(scene))
    return objects.expand(snapshot, query, np.arange(len(snapshot.pictures)))


@pytest.mark.parametrize("thing", THINGS)
def test_a_thing_on_any_background_beats_its_own_background(snapshot, names, thing):
    query = ask(snapshot, THINGS[thing], "grass")
    scores, areas = objects.locate(snapshot, query, np.arange(len(names)))
    shown = names[:, 0] == thing
    assert scores[shown].min() > objects.WEAK_BELOW > scores[~shown].max()
    for found, scene in zip(areas[shown], names[shown, 1], strict=True):
        x, y, w, h = area_in(scene)
        assert found[:2] + found[2:] / 2 == pytest.approx([x + w / 2, y + h / 2], abs=0.1)


def test_things_that_are_nowhere_have_only_weak_matches(snapshot, names):
    absent = (data.retina, data.coins, data.text, data.colorwheel, data.hubble_deep_field)
    queries = [ask(snapshot, Image.fromarray(photo()), "grass") for photo in absent]
    best = [objects.locate(snapshot, query, np.arange(len(names)))[0].max() for query in queries]
    assert max(best) < objects.WEAK_BELOW


@pytest.mark.parametrize(("wanted", "other"), [("cat", "cup"), ("cup", "cat")])
def test_feedback_settles_which_of_two_things_in_a_box_is_meant(snapshot, names, wanted, other):
    both = THINGS["cat"].resize((200, 200))
    both.paste(THINGS["cup"].resize((100, 200)), (100, 0))
    judged = np.isin(names[:, 1], ["brick", "sky"])
    yes, no = (np.flatnonzero(judged & (names[:, 0] == thing)) for thing in (wanted, other))
    query = objects.refine(snapshot, ask(snapshot, both, "grass"), yes, no)
    rest = np.flatnonzero(~judged)
    scores, _ = objects.locate(snapshot, query, rest)
    assert list(names[rest[np.argsort(-scores)[:2]], 0]) == [wanted, wanted]
