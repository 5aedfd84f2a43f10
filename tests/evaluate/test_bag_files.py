from contextlib import suppress

import numpy as np
import pytest
from scipy.io import savemat

from shotseek.errors import ShotseekError
from shotseek.evaluate.bag_files import read_bags

HEADER = """% A comment
@relation toy
@ATTRIBUTE id {a,'b, c',d}
@attribute 'the bag' relational
  @attribute x numeric
  @attribute y numeric
@end 'the bag'
"""
WEKA = (
    HEADER
    + """@attribute class {owl,fox,deer}
@data
a,"1,2\\n3,4",owl
'b, c', '5, 6', fox
d,"7,8e0",deer
"""
)
MULAN = (
    HEADER
    + """@attribute owl {0,1}
@attribute fox {0,1}
@data
a,"1,2",1,0
d,"3,4",0,1
d,"3,5",0,1
"""
)
CSV = "label,bag,x,y\n0,10,1,2\n1,9,3,4\n0,9,5,6\n"


def written(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize(
    ("name", "twin"),
    [("musk1.arff", "musk1"), ("musk1.csv", "musk1"), ("tiger_100x100_matlab.mat", "tiger")],
)
def test_each_format_holds_the_same_bags_as_the_plain_arrays(data, name, twin):
    def contents(path):
        read = read_bags(path)
        sums = read.bags.sum(read.bags.instances.astype(float)).sum(axis=1)
        return sorted(zip(read.bags.sizes, read.labels[:, 0], sums, strict=True))

    found, expected = contents(data / "bags/formats" / name), contents(data / f"bags/{twin}.npz")
    np.testing.assert_allclose(found, expected, atol=1e-2)


def test_the_birds_have_nineteen_labels(data):
    birds = read_bags(data / "bags/formats/miml_birds.arff")
    assert birds.labels.shape == (257, 19)
    assert birds.bags.instances.shape == (2062, 38)


def test_weka_quotes_and_named_classes(tmp_path):
    read = read_bags(written(tmp_path, "toy.arff", WEKA))
    assert read.bags.sizes.tolist() == [2, 1, 1]
    assert read.bags.instances.ravel().tolist() == list(range(1, 9))
    assert [read.classes[k] for k in read.labels.argmax(axis=1)] == ["owl", "fox", "deer"]


def test_mulan_labels_go_by_name_not_by_the_order_of_the_xml(tmp_path):
    written(tmp_path, "toy.xml", '<labels><label name="fox"/><label name="owl"/></labels>')
    read = read_bags(written(tmp_path, "toy.arff", MULAN))
    assert read.labels[:, read.classes.index("fox")].tolist() == [0, 1, 1]


def test_csv_rows_gather_by_bag_and_one_positive_makes_the_bag_positive(tmp_path):
    read = read_bags(written(tmp_path, "toy.csv", CSV))
    assert read.bags.instances.tolist() == [[3, 4], [5, 6], [1, 2]]
    assert read.labels.tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "not a file of bags"),
        ("a.csv", "", "no instances"),
        ("a.csv", "0,1,2\n1,2\n", "line 2 has 2 values"),
        ("a.csv", "0,1,2\n1,2,x\n", "line 2 has a feature that is not a number"),
        ("a.csv", "0,1,2\n1,2,nan\n", "Bag 1 holds NaN"),
        ("a.arff", WEKA.replace("3,4", "3,?"), "line 10 has a value that is not a number"),
        ("a.arff", WEKA.replace("3,4", "3"), "line 10 does not have 2 values"),
        ("a.arff", WEKA.replace(", fox", ",?"), "label is missing"),
        ("a.arff", "@attribute x numeric\n@data\n1", "no attribute is relational"),
        ("a.mat", "words", "cannot be read"),
        ("a.npz", "words", "cannot be read"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, text, message):
    with pytest.raises(ShotseekError, match=message):
        read_bags(written(tmp_path, name, text))


def test_a_missing_variable_is_named(tmp_path):
    savemat(tmp_path / "a.mat", {"features": np.ones((2, 2))})
    with pytest.raises(ShotseekError, match="lacks 'bag_ids'"):
        read_bags(tmp_path / "a.mat")


@pytest.mark.parametrize(("name", "text"), [("a.arff", WEKA), ("a.arff", MULAN), ("a.csv", CSV)])
def test_mangled_text_is_refused_or_gives_consistent_bags(tmp_path, name, text):
    rng, read = np.random.default_rng(0), 0
    for _ in range(150):
        at = rng.integers(len(text))
        mangled = text[:at] + rng.choice(list("\"',\n\\%x ")) + text[at + rng.integers(4) :]
        with suppress(ShotseekError):
            found = read_bags(written(tmp_path, name, mangled))
            assert found.labels.shape == (len(found.bags), len(found.classes))
            read += 1
    assert 0 < read < 150
