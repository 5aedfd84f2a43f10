import re

import pytest
from playwright.sync_api import expect

from browsing import moving_pictures
from videos import pan, write_frames, write_shots

SHOWN_COLOUR = """() => {
    const pen = new OffscreenCanvas(16, 12).getContext("2d");
    pen.drawImage(document.querySelector("video"), 0, 0, 16, 12);
    return [...pen.getImageData(8, 6, 1, 1).data.slice(0, 3)];
}"""


def time_of(page):
    return page.locator("video").evaluate("video => video.currentTime")


def test_a_hit_opens_at_its_time_over_its_shots_and_curve(page, site, accessible):
    page.goto(f"{site.address}#/search?words=a+wall")
    hits = site.search(words="a wall")
    hit = next(one for one in hits if "beach" in one["path"] and 2 <= one["time"] < 4)
    page.locator(f'[data-id="{hit["id"]}"] .card-face').click()
    assert hit["time"] - 0.05 <= moving_pictures(page) < 6
    assert page.evaluate("startedAt") == pytest.approx(hit["time"], abs=0.3)
    assert page.locator("video").get_attribute("src").endswith("/file")
    expect(page.locator(".shots span")).to_have_count(3)
    expect(page.locator(".lane.asked .curve")).to_be_visible()
    accessible()
    page.keyboard.press("Escape")
    expect(page.locator("video")).to_have_count(0)
    expect(page.locator(f'[data-id="{hit["id"]}"] .card-face')).to_be_focused()


def test_a_codec_the_browser_lacks_plays_from_any_point(page, empty_library, serve, tmp_path):
    def frames():
        for second in range(60):
            picture = next(pan(1, 1, (64, 48)))
            picture[12:36, 16:48] = 4 * second
            yield from [picture] * 10

    site = serve(empty_library, write_frames(tmp_path / "a.avi", frames(), 10, "mpeg4", 10))
    page.goto(f"{site.address}#/search?watch={site.video('a.avi')}&t=34.5")
    moving_pictures(page)
    video = page.locator("video")
    assert page.evaluate("startedAt") == pytest.approx(34.5, abs=0.3)

    # On past the end of the first piece, then back to where nothing is converted yet.
    video.evaluate("video => { video.playbackRate = 4; }")
    expect(page.locator(".transport strong")).to_have_text(re.compile(r"0:(4[2-9]|5\d)"))
    page.keyboard.press("Space")
    lanes = page.locator(".lanes")
    lanes.click(position={"x": lanes.bounding_box()["width"] * 10.5 / 60, "y": 10})
    expect(video).to_have_js_property("seeking", False)
    assert time_of(page) == pytest.approx(10.5, abs=0.2)
    assert page.evaluate(SHOWN_COLOUR) == pytest.approx([40] * 3, abs=3)


def test_a_paused_frame_becomes_a_search(page, site):
    page.goto(f"{site.address}#/search?watch={site.video('harbour')}&t=0")
    expect(page.locator(".shots span")).to_have_count(2)
    for key in (".", "ArrowUp", "ArrowDown", "ArrowUp", ".", "f"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"video=\w+&at=0\.06"))
    expect(page.locator(".card").first).to_contain_text("harbour.mp4")
    expect(page.locator(".example .fitted.loaded")).to_be_visible()


def test_an_offline_video_shows_keyframes_and_where_it_was(
    page, empty_library, serve, tmp_path, accessible
):
    path = write_shots(tmp_path / "card/gone.mp4", [1, 2])
    site = serve(empty_library, path.parent)
    video = site.video("gone")
    path.unlink()
    page.goto(f"{site.address}#/search?watch={video}&t=0")
    expect(page.locator(".screen .notice")).to_contain_text(str(path.resolve()))
    first = page.get_by_alt_text("Keyframe").get_attribute("src")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_alt_text("Keyframe")).not_to_have_attribute("src", first)
    expect(page.get_by_alt_text("Keyframe")).to_have_js_property("naturalWidth", 160)
    accessible()


def test_every_real_format_plays(page, empty_library, serve, data):
    site = serve(empty_library, data / "formats")
    videos = [one for one in site.api.get("files").json()["files"] if one["moments"]]
    assert sum(len(video["paths"]) for video in videos) == 27
    page.goto(site.address)
    for video in videos:
        page.evaluate(f"location.hash = '#/library?watch={video['id']}'")
        expect(page.locator(".player h2").first).to_have_text(re.split(r"[\\/]", video["path"])[-1])
        moving_pictures(page)
        shape = page.locator("video").evaluate("video => video.videoWidth / video.videoHeight")
        assert shape == pytest.approx(video["width"] / video["height"], rel=0.02), video["path"]
