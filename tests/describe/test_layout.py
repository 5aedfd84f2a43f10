from skimage import data

from shotseek.describe.layout import Layout
from shotseek.learn.projection import cosines


def test_layout_follows_where_colours_lie_and_not_the_size_of_the_picture():
    photo = data.astronaut()
    vectors = Layout()([photo, photo[::3, ::2], photo[::-1], data.coffee()])["layout"]
    assert vectors.shape == (4, 384)
    _, smaller, upside_down, other = cosines(vectors[0], vectors)
    assert smaller > 0.99
    assert max(upside_down, other) < 0.5
