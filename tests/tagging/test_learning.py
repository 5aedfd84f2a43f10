import numpy as np
import pytest

from shotseek import ShotseekError
from shotseek.tagging import learning
from sightings import add_clips, clip, survey, write_table


@pytest.mark.parametrize("refused", [[], ["clip001.mp4"]])
def test_five_positives_are_enough_and_one_no_does_not_undo_them(empty_library, tmp_path, refused):
    clips, truth = survey(90)
    ids = add_clips(empty_library, tmp_path, clips)
    deer = [name for name, (animal, _) in truth.items() if animal == "deer"]
    empty_library.answer([ids[name] for name in deer[:5]], "deer", True)
    empty_library.answer([ids[name] for name in refused], "deer", False)
    (tag,) = empty_library.learn()
    assert (tag.clips, tag.negatives) == (5, len(refused))
    assert "lower bound" in tag.note
    found = {tag.path.name for tag in empty_library.tag()}
    assert len(found & set(deer)) / len(found | set(deer)) > 0.6


def test_a_rare_tag_gets_a_model_and_no_figures(learned):
    learned.library.answer(learned.ids["clip002.mp4"], "boar", True)
    learned.library.answer(learned.ids["clip005.mp4"], "lynx", False)
    boar, deer, _, lynx = learned.library.learn()
    assert boar.threshold is not None
    assert (boar.average_precision, lynx.threshold) == (None, None)
    assert deer.average_precision > 0.95


def test_one_clip_alone_teaches_nothing(empty_library, tmp_path):
    add_clips(empty_library, tmp_path, {"a.mp4": clip("a")})
    with pytest.raises(ShotseekError, match="No tag can be learned"):
        empty_library.learn(write_table(tmp_path / "t.csv", [("a.mp4", "deer")]))


@pytest.mark.parametrize("header", ["path,tags,site", "path,tags,notes"])
def test_a_model_of_the_background_fails_on_new_sites_and_says_so(empty_library, tmp_path, header):
    # Deer never show, but go with the even sites. Without a site column the folders stand in.
    sites = {f"site{site}/{number}.mp4": site for site in range(16) for number in range(5)}
    add_clips(empty_library, tmp_path, {n: clip(n, site=f"site{s}") for n, s in sites.items()})
    rows = [(name, "none" if s % 2 else "deer", f"s{s}") for name, s in sites.items()]
    (tag,) = empty_library.learn(write_table(tmp_path / "t.csv", rows, header))
    assert tag.known_sites.average_precision > 0.95
    assert tag.average_precision < 0.8


def test_a_tag_of_one_site_is_still_learned_and_flagged(empty_library, tmp_path):
    clips, truth = survey(60)
    add_clips(empty_library, tmp_path, clips)
    rows = [
        (name, animal or "none", "wood" if animal == "fox" else f"field{number % 4}")
        for number, (name, (animal, _)) in enumerate(list(truth.items())[:45])
    ]
    deer, fox = empty_library.learn(write_table(tmp_path / "t.csv", rows, "path,tags,site"))
    assert deer.known_sites
    assert not fox.known_sites
    assert "new sites" in fox.note
    assert len(empty_library.tag(only="fox")) == 20


def test_near_duplicates_cannot_flatter_the_figures(empty_library, tmp_path):
    clips, rows = {}, []
    for number in range(40):
        for copy in "abc":
            name = f"{number}{copy}.mp4"
            clips[name] = clip(str(number)) + 0.02 * clip(name)
            rows.append((name, "none" if number % 2 else "deer"))
    add_clips(empty_library, tmp_path, clips)
    (tag,) = empty_library.learn(write_table(tmp_path / "t.csv", rows))
    assert tag.average_precision < 0.8


def test_recall_lowers_thresholds_until_that_share_is_found(empty_library, tmp_path):
    clips, truth = survey(150)
    add_clips(empty_library, tmp_path, {n: v + 4 * clip(f"fog {n}") for n, v in clips.items()})
    table = write_table(tmp_path / "t.csv", [(n, a or "none") for n, (a, _) in truth.items()])
    usual, careful = empty_library.learn(table), empty_library.learn(table, recall=0.95)
    assert all(tag.recall >= 0.95 for tag in careful)
    assert all(low.threshold < high.threshold for low, high in zip(careful, usual, strict=True))
    assert empty_library.learn() == careful
    with pytest.raises(ShotseekError, match="not a recall"):
        empty_library.learn(recall=95)


def test_names_are_read_only_with_the_weights_that_described_the_clips(library):
    with library._store.snapshot() as snapshot:
        recipe = snapshot.recipe("meaning")
    assert len(library._phrase_vectors(["a deer"], recipe)) == 1
    assert library._phrase_vectors(["a deer"], "siglip 0123 1") is None


def test_long_clips_are_thinned_evenly_and_short_ones_stay(monkeypatch):
    monkeypatch.setattr(learning, "_MOST_INSTANCES", 110)
    rows, sizes = learning._thinned(np.arange(1003), np.array([3, 1000]))
    assert rows[:3].tolist() == [0, 1, 2]
    assert abs((rows[3] - 3) - (1002 - rows[-1])) <= 1
    assert 90 < sizes.sum() == len(rows) <= 110
    assert np.ptp(np.diff(rows[3:])) <= 1
    assert rows[-1] > 990
