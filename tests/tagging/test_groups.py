import numpy as np

from shotseek.tagging.groups import are_sites, joined, near_duplicates


def test_a_copy_stands_out_even_among_the_clips_of_a_fixed_camera():
    chance = np.random.default_rng(0)
    clips = 1 + 0.05 * chance.normal(size=(600, 64))
    clips[590] = clips[7] + 0.005 * chance.normal(size=64)
    assert set(near_duplicates(clips)) == {(7, 590), (590, 7)}


def test_a_chain_of_lookalikes_never_swallows_a_tag():
    positives = np.arange(20)[:, None] < 6
    groups = joined(np.arange(20), [(at, at + 1) for at in range(19)], positives)
    assert groups[0] == groups[1]
    assert np.bincount(groups[:6]).max() == 3
    assert np.bincount(groups).max() <= 10


def test_folders_named_for_tags_are_not_sites():
    positives = np.eye(3, dtype=bool)[np.arange(18) % 3]
    assert not are_sites([str(at % 3) for at in range(18)], positives)
    assert are_sites([str(at // 6) for at in range(18)], positives)
