import numpy as np
from PIL import Image
from skimage import data

from shotseek.media.stills import resize

FACE = resize(data.astronaut()[:256, 100:356], (128, 128))


def save(path, background, patch, x):
    picture = resize(background, (384, 256))
    picture[64:192, x : x + 128] = patch
    Image.fromarray(picture).save(path)


def test_the_thing_outranks_its_colours_on_the_querys_own_background(empty_library, tmp_path):
    photos = tmp_path / "photos"
    photos.mkdir()
    save(tmp_path / "query.png", data.coffee(), FACE, 16)
    save(photos / "moved.png", data.rocket(), FACE, 224)
    save(photos / "lookalike.png", data.coffee(), np.rot90(FACE, 2), 16)
    save(photos / "other.png", data.chelsea(), 0, 16)
    empty_library.index(photos, photos=True, channels="color,texture")
    query = {"like": tmp_path / "query.png", "box": (16, 64, 128, 128)}
    hits = empty_library.search(**query)
    assert [hit.path.stem for hit in hits] == ["moved", "lookalike", "other"]
    assert 1 >= hits[0].score > hits[1].score
    assert empty_library.search(**query, limit=1) == hits[:1]
