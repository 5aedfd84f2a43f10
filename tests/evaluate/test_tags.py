import numpy as np
import pytest

from planted import plant
from shotseek.errors import ShotseekError
from shotseek.evaluate.comparison import partial_labels
from shotseek.evaluate.labelled_footage import Footage, joined, labelled_footage, read_marks
from shotseek.evaluate.tags import consecutive_bags, evaluate_tags
from shotseek.learn.bags import Bags


def test_a_video_is_cut_into_five_bags_or_into_its_frames():
    sizes, videos = consecutive_bags(np.array([12, 2]))
    assert sizes.tolist() == [2, 2, 3, 2, 3, 1, 1]
    assert videos.tolist() == [0] * 5 + [1] * 2


@pytest.mark.parametrize("share", [0.8, 0.5])
def test_a_bag_takes_the_labels_of_a_random_share_of_its_frames(share):
    frames = Bags.of_sizes(np.tile(np.eye(10), (400, 1)), [10] * 400)
    labels = partial_labels(frames, share, np.random.default_rng(0))
    assert (labels.sum(axis=1) == 10 * share).all()
    np.testing.assert_allclose(labels.mean(axis=0), share, atol=0.08)


def test_long_videos_use_every_clip_once_and_keep_to_one_fold():
    clips, folds = plant(43).packed, np.arange(43) % 5
    rows, sizes, long_folds = joined(clips, folds, 4, np.random.default_rng(0))
    assert sorted(rows) == list(range(len(clips.instances)))
    assert np.array_equal(folds[clips.owners[rows]], np.repeat(long_folds, sizes))


def test_the_table_tells_good_features_from_noise():
    rng = np.random.default_rng(0)
    marks = np.eye(8, dtype=np.float32)[np.repeat(np.arange(200) % 8, 2)]
    noise = rng.standard_normal(marks.shape)
    channels = {"noise": noise, "good": 8 * marks + noise}
    footage = Footage(channels, Bags.of_sizes(marks, [2] * 200), np.arange(200), list("abcdefgh"))
    rows = list(evaluate_tags(footage, ["P-C2B"]))
    assert [(row.features, row.labelled) for row in rows] == [
        (name, share) for name in channels for share in (0.8, 0.5)
    ]
    assert rows[0].mean.ranking_loss > 0.35
    assert rows[2].mean.ranking_loss < 0.15


def test_timed_labels_mark_only_their_own_frames(library, footage, tmp_path):
    table = tmp_path / "labels.csv"
    beach = footage / "beach.mp4"
    table.write_text(f"path,label,start,end\n{beach},early,0,2\n{beach},late,4,\n{beach},all,,\n")
    found = labelled_footage(library, read_marks(table), ["layout"])
    assert found.classes == ["all", "early", "late"]
    assert np.unique(found.frames.instances, axis=0).tolist() == [[1, 0, 0], [1, 0, 1], [1, 1, 0]]
    with pytest.raises(ShotseekError, match="5 videos or groups"):
        list(evaluate_tags(found, ["P-C2B"]))
