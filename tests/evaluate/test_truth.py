import pytest

from shotseek.evaluate.truth import read_truth


@pytest.mark.parametrize(
    "text",
    [
        "path,label,group\na.mp4,red deer,\n",
        "\ufeffLabel;Path\r\nred deer;a.mp4\r\n;\r\n",
        "Survey 2024\n\nPATH\tLABEL\tnote\n\n a.mp4 \tred deer\tdusk\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "labels.csv").write_bytes(text.encode())
    [(_, path, cells)] = read_truth(tmp_path / "labels.csv", ["label"], optional=["group"])
    assert (path.name, cells) == ("a.mp4", ["red deer", ""])
