import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score

from planted import plant
from shotseek.errors import UsageError
from shotseek.learn import BagClassifier, MeanFrameLogistic
from shotseek.learn.tagger.model import Tagger

FAINT = {"tags": 4, "features": 32, "strength": 0.55}


@pytest.fixture(scope="module")
def train():
    return plant(200, **FAINT)


@pytest.fixture(scope="module")
def unseen():
    return plant(1000, seed=1, **FAINT)


@pytest.fixture(scope="module")
def model(train):
    return BagClassifier().fit(train.bags, train.labels)


def precision(model, data):
    return average_precision_score(data.labels, model.class_scores(data.packed))


def test_it_beats_the_mean_frame_where_few_frames_show_the_tag(model, train, unseen):
    baseline = MeanFrameLogistic().fit(train.bags, train.labels)
    assert 1 - precision(model, unseen) < 0.7 * (1 - precision(baseline, unseen))


def test_the_best_instance_of_an_unseen_bag_shows_the_tag(model, unseen):
    relevance = np.vstack(model.relevance(unseen.bags))
    best = relevance == unseen.packed.max(relevance)[unseen.packed.owners]
    np.testing.assert_allclose(unseen.packed.sum(relevance), 1, rtol=1e-5)
    assert unseen.packed.max(best & unseen.marks)[unseen.labels == 1].mean() > 0.88


def test_probabilities_are_calibrated(model, unseen):
    probabilities = model.predict_proba(unseen.bags)
    for low in (0, 0.25, 0.5, 0.75):
        inside = (probabilities >= low) & (probabilities < low + 0.25)
        assert unseen.labels[inside].mean() == pytest.approx(probabilities[inside].mean(), abs=0.1)


def test_held_out_precision_foretells_that_on_new_bags(model, train, unseen):
    foretold = average_precision_score(train.labels, model.held_out_)
    assert foretold == pytest.approx(precision(model, unseen), abs=0.05)


def test_random_labels_look_unlearnable_unless_copies_straddle_the_folds():
    bags = plant(60).bags * 3
    labels = np.tile(np.random.default_rng(0).random((60, 3)) < 0.5, (3, 1))
    leaky = BagClassifier().fit(bags, labels).held_out_
    honest = BagClassifier().fit(bags, labels, groups=np.arange(180) % 60).held_out_
    assert average_precision_score(labels, leaky) > 0.9
    assert average_precision_score(labels, honest) < 0.65


def test_a_wanted_recall_is_reached_on_new_bags(model, train, unseen):
    careful = BagClassifier(recall=0.95).fit(train.bags, train.labels)
    found = [tagger.predict(unseen.bags)[unseen.labels == 1].mean() for tagger in (model, careful)]
    assert found[0] < 0.92 < found[1]


def test_an_unknown_is_not_taken_for_a_no(train, unseen):
    labels = train.labels.copy()
    labels[np.random.default_rng(0).random(labels.shape) < 0.5] = np.nan
    probabilities = BagClassifier().fit(train.bags, labels).predict_proba(unseen.bags)
    assert probabilities.mean() == pytest.approx(unseen.labels.mean(), abs=0.05)


def test_five_positives_alone_are_enough():
    train, unseen = (plant(200, background=0.8, seed=seed) for seed in (0, 1))
    clear = (train.labels == 1) & (train.labels.sum(axis=1, keepdims=True) == 1)
    chosen = clear & (np.cumsum(clear, axis=0) <= 5)
    model = BagClassifier().fit(train.bags, np.where(chosen, 1, np.nan))
    assert f1_score(unseen.labels, model.predict(unseen.bags), average="macro") > 0.75


def test_good_names_help_and_meaningless_ones_do_no_harm(unseen):
    few = plant(40, **FAINT)
    nonsense = np.random.default_rng(0).standard_normal(few.centres.shape)
    plain, named, misnamed = (
        precision(BagClassifier().fit(few.bags, few.labels, names=names), unseen)
        for names in (None, few.centres, nonsense)
    )
    assert named > plain + 0.05
    assert misnamed > plain - 0.02


def test_a_channel_of_noise_is_left_out(train):
    noise = 50 * np.random.default_rng(0).standard_normal((len(train.shown), 10))
    both = train.packed.holding(np.hstack([noise, train.packed.instances]))
    tagger = BagClassifier(channels=[(0, 10), (10, 42)]).fit(both, train.labels).tagger_
    assert tagger.channels == [(10, 42)]
    assert np.array_equal(tagger.narrowed().score(train.packed).logits, tagger.score(both).logits)


def test_a_bags_scores_do_not_depend_on_the_other_bags(model, unseen):
    alone = np.vstack([model.predict_proba([bag]) for bag in unseen.bags[500:510]])
    np.testing.assert_allclose(alone, model.predict_proba(unseen.bags)[500:510], atol=1e-4)


def test_a_model_is_plain_arrays_and_needs_only_numpy(train, tmp_path):
    tagger = BagClassifier().fit(train.bags, train.labels, names=train.centres).tagger_
    np.savez(tmp_path / "model.npz", **tagger.to_arrays())
    loaded = Tagger.from_arrays(dict(np.load(tmp_path / "model.npz", allow_pickle=False)))
    assert np.array_equal(loaded.score(train.bags).logits, tagger.score(train.bags).logits)
    code = "import sys, shotseek.learn.tagger.model; print(*sys.modules)"
    loads = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"sklearn", "scipy", "numba"} & set(loads.stdout.split())


@pytest.mark.parametrize(
    ("settings", "extras", "message"),
    [
        ({"recall": 95}, {}, "recall is 95"),
        ({"channels": [(0, 99)]}, {}, "within 0 to 32"),
        ({"channels": [16, 16]}, {}, "within 0 to 32"),
        ({}, {"groups": [1, 2]}, "groups has shape"),
        ({}, {"names": np.ones((2, 32))}, "names has shape"),
    ],
)
def test_bad_settings_are_explained(train, settings, extras, message):
    with pytest.raises(UsageError, match=message):
        BagClassifier(**settings).fit(train.bags, train.labels, **extras)


def test_tags_learned_from_short_clips_are_found_in_long_videos():
    rng, centres = np.random.default_rng(0), 3 * np.eye(8, 24)
    shown = np.arange(160) % 8
    clips = [centres[tag] + rng.standard_normal((3, 24)) for tag in shown]
    model = BagClassifier().fit(clips[:80], np.eye(8)[shown[:80]])
    videos = np.concatenate(clips[80:]).reshape(20, 12, 24)
    labels = np.eye(8)[shown[80:]].reshape(20, 4, 8).max(axis=1)
    assert f1_score(labels, model.predict(videos), average="macro") > 0.9


def test_bags_unlike_any_that_were_learned_from_are_not_sure_positives(model, unseen):
    strange = unseen.packed.take(np.arange(50))
    away = np.linalg.svd(unseen.centres)[2][-1]
    assert model.predict_proba(strange.holding(strange.instances + 100 * away)).max() < 0.9


@pytest.mark.parametrize("seed", range(12))
def test_any_small_mess_of_labels_and_groups_gives_probabilities(seed):
    rng = np.random.default_rng(seed)
    count, tags, features = rng.integers(2, 14), rng.integers(1, 4), rng.integers(1, 5)
    scale = 10.0 ** rng.integers(-12, 12)
    bags = [scale * rng.integers(0, 3, (rng.integers(1, 60), features)) for _ in range(count)]
    labels = rng.choice([0, 1, np.nan], (count, tags))
    labels[0], labels[1] = np.arange(tags) == 0, np.nan
    groups, names = rng.integers(0, 3, count), rng.standard_normal((tags, features))
    model = BagClassifier(recall=[None, 1.0][seed % 2]).fit(bags, labels, groups, names)
    for values in (model.held_out_, model.predict_proba(bags), *model.relevance(bags)):
        assert ((values >= 0) & (values <= 1)).all()
    assert np.isfinite(model.decision_function([1e3 * bag for bag in bags])).all()
