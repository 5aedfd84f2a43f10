import io
import time
from contextlib import ExitStack

import av
import psutil
import pytest

from shotseek.web import conversions
from shotseek.web.conversions import Conversions
from videos import write_shots


def converters():
    found = []
    for child in psutil.Process().children():
        try:
            if "shotseek.media.playback" in child.cmdline():
                found.append(child)
        except psutil.Error:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_file_is_served_in_ranges(site, footage):
    response = site.api.get(f"media/{site.video('beach')}/file", headers={"Range": "bytes=10-29"})
    assert response.status_code == 206
    assert response.content == (footage / "beach.mp4").read_bytes()[10:30]


def test_a_piece_is_converted_once_and_then_comes_from_the_cache(site):
    route = f"media/{site.video('beach')}/piece?start=1&end=3"
    first, second = site.api.get(route), site.api.get(route)
    with av.open(io.BytesIO(first.content)) as container:
        assert sum(1 for _ in container.decode(video=0)) == 50
    assert second.content == first.content
    assert "Content-Length" not in first.headers
    assert "Content-Length" in second.headers


def test_a_piece_that_cannot_be_made_says_why(site):
    video = site.video("beach")
    late = site.api.get(f"media/{video}/piece?start=100&end=101")
    assert late.status_code == 409
    assert "ends before 100 s" in late.json()["detail"]
    assert site.api.get(f"media/{video}/piece?start=0&end=31").status_code == 400


def test_conversions_are_bounded_and_stop_when_the_viewer_leaves(
    empty_library, serve, tmp_path, monkeypatch
):
    monkeypatch.setattr(conversions, "RUNNING_AT_ONCE", 1)
    site = serve(empty_library, write_shots(tmp_path / "wide.avi", [1], 1, size=(960, 540)))
    route = f"media/{site.video('wide')}/piece"
    with ExitStack() as viewer:
        viewer.enter_context(site.api.stream("GET", route, params={"start": 0, "end": 30}))
        (first,) = converters()
        # Held still, it can only go away by being killed.
        first.suspend()
        with pytest.raises(Exception, match="timed out"):
            site.api.get(route, params={"start": 0, "end": 1}, timeout=1)
        assert converters() == [first]
    wait_until(lambda: not converters())
    assert site.api.get(route, params={"start": 0, "end": 1}).status_code == 200


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(conversions, "CACHE_BYTES", 10)
    cache = Conversions()
    cache.keep("a", b"1234")
    cache.keep("b", b"1234")
    cache.recall("a")
    cache.keep("c", b"1234")
    assert [key for key in "abc" if cache.recall(key)] == ["a", "c"]
