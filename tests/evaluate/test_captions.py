import numpy as np
import pytest

from planted_library import plant
from shotseek.describe.meaning import Meaning
from shotseek.encoder.siglip import Encoder
from shotseek.errors import ShotseekError
from shotseek.evaluate.captions import CaptionRecall, evaluate_captions, read_captions
from shotseek.search.words import words_vector


def test_recall_counts_the_captions_whose_clip_comes_first(empty_library, tiny_model, tmp_path):
    encoder = Encoder.load(tiny_model)
    for name in ("dog", "cat"):
        (tmp_path / name).touch()
        columns = {
            "meaning": words_vector(encoder, name)[None],
            "meaning.hubness": np.zeros(1, "f4"),
        }
        plant(empty_library, name, columns, recipe=Meaning(encoder).recipe)
    (tmp_path / "captions.csv").write_text("path,caption\ndog,dog\ncat,cat\ncat,cat\ncat,dog\n")
    assert evaluate_captions(empty_library, tmp_path) == CaptionRecall(4, 0.75, 1, 1)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (None, "cannot be read"),
        ("path,caption\n", "no lines"),
        ("path,words\na.mp4,dog\n", "needs the columns path, caption"),
        ("path,caption\na.mp4,\n", "line 2 has no caption"),
        ("path,caption\na.mp4,dog\n", "a.mp4 does not exist"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, table, message):
    if table:
        (tmp_path / "captions.csv").write_text(table)
    with pytest.raises(ShotseekError, match=message):
        read_captions(tmp_path)
