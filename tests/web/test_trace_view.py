from playwright.sync_api import expect

from browsing import moving_pictures
from shotseek.media.preview import to_jpeg
from videos import pan, scene, write_frames


def trace(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="file").click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


def test_a_still_is_shown_beside_its_source_or_is_not_found(page, site, accessible):
    page.goto(f"{site.address}#/trace")
    trace(page, "grab.jpg", to_jpeg(list(pan(8, 50))[25]))
    query, source = page.locator(".side").first, page.locator(".side").last
    expect(source).to_contain_text("market.mp4")
    expect(query.locator("img")).to_have_js_property("naturalWidth", 160)
    assert query.bounding_box()["y"] == source.bounding_box()["y"]
    expect(source.locator("video")).to_have_js_property("readyState", 4)
    (match,) = site.api.get(f"traces/{page.url.partition('id=')[2]}").json()["matches"]
    shown = source.locator("video").evaluate("video => video.currentTime")
    assert 2 <= match["start"] <= shown < match["end"] <= 4
    accessible()
    trace(page, "other.jpg", to_jpeg(scene(99)))
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()


def test_an_edit_lists_its_pieces_and_plays_beside_each_source(page, site, tmp_path, accessible):
    edit = write_frames(tmp_path / "edit.avi", [*pan(5, 50), *pan(99, 50), *pan(3, 50)])
    page.goto(f"{site.address}#/trace")
    trace(page, "edit.avi", edit.read_bytes())
    expect(page.locator(".pieces .cut")).to_have_text(["forest.mp4", "beach.mp4"])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".side").last).to_contain_text("beach.mp4")
    accessible()
    page.keyboard.press("p")
    assert moving_pictures(page) > 3.8
    page.keyboard.press("s")
    expect(page.locator(".badge")).to_have_text("1")


def test_a_file_that_is_no_picture_is_named_in_the_error(site):
    refusal = site.api.post("traces?name=notes.txt", content=b"some words").json()["detail"]
    assert refusal.startswith("notes.txt")
