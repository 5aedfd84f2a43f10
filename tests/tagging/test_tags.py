import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from shotseek import Library, ShotseekError
from shotseek.learn.tagger.model import Tagger
from sightings import WIDTH, add_clips, survey, write_table


def found(library, *paths):
    return {(tag.path.name, tag.tag): tag for tag in library.tag(paths)}


def shown(truth):
    return {(name, animal) for name, (animal, _) in truth.items() if animal}


def stamp(library):
    return library._tags.state().stamp


def test_unlabelled_clips_get_their_tags_at_the_right_moments(learned):
    tags = found(learned.library)
    assert set(tags) == shown(learned.truth)
    for (name, _), tag in tags.items():
        assert tag.source == ("model" if name in learned.unlabelled else "person")
        assert tag.moments[0].start == learned.truth[name][1]
        assert [m.relevance for m in tag.moments] == sorted(m.relevance for m in tag.moments)[::-1]


def test_many_small_runs_give_the_same_tags_as_one(learned, monkeypatch):
    whole = learned.library.tag(all=True)
    monkeypatch.setattr("shotseek.tagging.clips._CHUNK_ROWS", 10)
    runs = learned.library.tag(all=True)
    assert [(t.path, t.present) for t in runs] == [(t.path, t.present) for t in whole]
    assert [t.score for t in runs] == pytest.approx([t.score for t in whole], abs=1e-4)


def test_a_persons_answer_beats_the_model(learned):
    library, deer, empty = learned.library, "clip045.mp4", "clip047.mp4"
    library.answer(learned.ids[deer], "deer", False)
    library.answer(learned.ids[empty], "deer", True)
    denied, granted = library.tag(
        [learned.folder / deer, learned.folder / empty], only="deer", all=True
    )
    assert (denied.present, denied.score, denied.source) == (False, 0, "person")
    assert (granted.present, granted.score) == (True, 1)
    assert granted.predicted < 0.5 < denied.predicted
    assert [tag.new_answers for tag in library.tags()] == [2, 0]
    assert [tag.new_answers for tag in library.learn()] == [0, 0]


def test_later_videos_are_tagged_without_learning_again(learned, tmp_path):
    before = stamp(learned.library)
    clips, truth = survey(9, first=300)
    add_clips(learned.library, tmp_path / "later", clips)
    with Library(learned.library.folder) as reopened:
        assert set(found(reopened, tmp_path / "later")) == shown(truth)
        assert stamp(reopened) == before


def test_a_video_that_is_not_described_yet_is_reported_and_not_judged(learned, tmp_path):
    add_clips(learned.library, tmp_path, survey(1, first=300)[0], described=False)
    waiting = []
    tags = learned.library.tag(all=True, on_undescribed=waiting.append)
    assert waiting == [tmp_path / "clip300.mp4"]
    assert len(tags) == 2 * len(learned.truth)


def test_vectors_of_another_recipe_never_meet_the_old_model(learned):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(WIDTH, WIDTH)))[0]
    with learned.library._store.writer() as writer, writer.snapshot() as snapshot:
        turned = (snapshot.column("layout") @ turn).astype(np.float32)
        writer.replace("other weights", [{"layout": turned}])
    assert set(found(learned.library)) == shown(learned.truth)
    assert learned.library._tags.state().model.lesson.recipes["layout"].startswith("other weights")


def test_a_refitted_space_makes_the_model_learn_again(empty_library, tmp_path):
    clips, truth = survey(30)
    add_clips(empty_library, tmp_path, clips, channel="color")
    rows = [(name, animal or "none") for name, (animal, _) in list(truth.items())[:21]]
    empty_library.learn(write_table(tmp_path / "t.csv", rows))
    with empty_library._store.writer() as writer, writer.snapshot() as snapshot:
        refitted = [{"color": -snapshot.column("color")}]
        writer.replace("made-up", refitted, {"color.space": {"axes": np.ones(3)}})
    assert set(found(empty_library)) == shown(truth)


def test_the_model_is_plain_arrays_and_a_damaged_one_is_learned_again(learned):
    with closing(sqlite3.connect(learned.library.folder / "decisions.db")) as db, db:
        (arrays,) = db.execute("SELECT arrays FROM tag_model").fetchone()
        db.execute("UPDATE tag_model SET arrays = ?", (arrays[:100],))
    stored = np.load(io.BytesIO(arrays), allow_pickle=False)
    assert not any(array.dtype.hasobject for array in stored.values())
    assert set(found(learned.library)) == shown(learned.truth)


def test_a_moved_threshold_changes_tags_and_figures_and_can_be_put_back(learned):
    library = learned.library
    before = library.tags()[0]
    moved = library.set_threshold("deer", 0)
    assert (moved.recall, moved.precision) == (1, pytest.approx(1 / 3))
    assert len(library.tag(only="deer")) == 15 + 45
    assert library.learn()[0].threshold == 0
    assert library.set_threshold("deer", None) == before
    for point in library.operating_points("deer")[::9]:
        at = library.set_threshold("deer", point.threshold)
        assert (at.precision, at.recall) == pytest.approx((point.precision, point.recall))
    with pytest.raises(ShotseekError, match="0 to 1"):
        library.set_threshold("deer", float("nan"))


def test_review_begins_at_the_threshold_and_skips_answered_clips(learned):
    library = learned.library
    chosen = library.tag(learned.folder / "clip050.mp4", all=True, only="deer")[0]
    library.set_threshold("deer", chosen.score)
    assert library.uncertain("deer", 1)[0].video == chosen.video
    library.answer(chosen.video, "deer", False)
    rest = {tag.path.name for tag in library.uncertain("deer", 100)}
    assert rest == set(learned.unlabelled) - {"clip050.mp4"}


def test_a_relevance_curve_covers_the_video_and_peaks_at_the_animal(learned):
    curves = learned.library.tag_relevance(learned.ids["clip054.mp4"])
    assert [moment.start for moment in curves["fox"]] == [0, 1, 2, 3]
    relevance = [moment.relevance for moment in curves["deer"]]
    assert (np.argmax(relevance), sum(relevance)) == (2, pytest.approx(1, abs=1e-4))
    with learned.library._store.snapshot() as snapshot:
        assert snapshot.hit_id(snapshot.resolve(curves["deer"][2].id)) == curves["deer"][2].id


def test_a_search_by_tag_scores_each_video_once(learned, tmp_path, monkeypatch):
    scored, score = [], Tagger.score
    monkeypatch.setattr(Tagger, "score", lambda *a: scored.append(len(a[1])) or score(*a))
    learned.library._keys_with_tag("deer")
    add_clips(learned.library, tmp_path, survey(3, first=300)[0])
    learned.library.answer(learned.ids["clip045.mp4"], "deer", False)
    with Library(learned.library.folder) as reopened, reopened._store.snapshot() as snapshot:
        videos = {snapshot.video(key).id for key in reopened._keys_with_tag("deer")}
    assert scored == [90, 3]
    assert videos == {tag.video for tag in learned.library.tag(only="deer")}


def test_threads_may_answer_learn_and_tag_at_once(learned):
    library = learned.library

    def work(name):
        library.answer(learned.ids[name], "deer", learned.truth[name][0] == "deer")
        if name.endswith("9.mp4"):
            library.learn()
        return set(found(library))

    with ThreadPoolExecutor(4) as pool:
        assert all(tags == shown(learned.truth) for tags in pool.map(work, learned.unlabelled[:8]))


def test_a_path_outside_the_library_and_a_library_without_tags_are_errors(
    learned, empty_library, tmp_path
):
    with pytest.raises(ShotseekError, match="does not exist"):
        learned.library.tag(tmp_path / "missing.mp4")
    with pytest.raises(ShotseekError, match="no indexed video"):
        learned.library.tag(tmp_path)
    with pytest.raises(ShotseekError, match="no tags yet"):
        empty_library.tag()
