import pytest
from PIL import Image

from shotseek.evaluate.object_search import evaluate_object_search
from videos import scene


@pytest.mark.parametrize(("objects", "is_perfect"), [("aabbcc", True), ("abcabc", False)])
def test_precision_is_perfect_only_when_the_marks_agree_with_the_pictures(
    empty_library, tmp_path, objects, is_perfect
):
    """Pictures come in pairs of one scene."""
    folder = tmp_path / "marked"
    folder.mkdir()
    lines = ["path,object,x,y,w,h"]
    for number, name in enumerate(objects):
        picture = scene(number // 2, (200, 150))[:, 4 * (number % 2) :]
        Image.fromarray(picture).save(folder / f"{number}.png")
        lines.append(f"{number}.png,{name},10,10,170,130")
    (folder / "boxes.csv").write_text("\n".join(lines))
    empty_library.index(folder, photos=True, channels="color,texture")
    scores = evaluate_object_search(empty_library, folder)
    assert scores.queries == 6
    # With the twin first and the query's own picture left out, the best that is left is second.
    assert (
        scores.mean_average_precision == 1 if is_perfect else scores.mean_average_precision <= 0.5
    )
