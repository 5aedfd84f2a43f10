import json
import re

import opentimelineio as otio
import pytest
from playwright.sync_api import expect

from shotseek.export import SUFFIXES
from videos import RATE


def export(page, suffix):
    page.get_by_role("button", name="Export").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile(rf"\{suffix}$")).click()
    return download.value.path().read_text("utf-8")


def test_selects_are_collected_trimmed_ordered_and_exported(page, site, accessible):
    page.goto(site.address)
    page.locator(".card", has_text="forest").locator(".card-face").focus()
    page.keyboard.press("s")
    expect(page.locator(".badge")).to_have_text("1")
    page.goto(f"{page.url}#/search?watch={site.video('beach')}&t=2")
    expect(page.locator(".shots span")).to_have_count(3)
    page.locator(".filmstrip .card-face").first.click()
    for key in (".", "ArrowDown", "i", ".", ".", "o", "s"):
        page.keyboard.press(key)
    expect(page.locator(".badge")).to_have_text("2")
    page.get_by_role("button", name="Close the player").click()

    page.keyboard.press("4")
    expect(page.locator(".pieces li").nth(1)).to_contain_text("0:02.00 – 0:02.12")
    page.get_by_role("button", name="Move up").last.click()
    expect(page.locator(".pieces li").first).to_contain_text("beach.mp4")
    page.locator(".piece").first.click()
    expect(page.get_by_role("textbox", name="In", exact=True)).to_have_value("0:02.00")
    page.get_by_role("slider", name="In point").press("ArrowLeft")
    page.get_by_role("textbox", name="Out").fill("3.4")
    page.keyboard.press("Tab")
    expect(page.locator(".pieces li").first).to_contain_text("0:01.96 – 0:03.40")
    accessible()

    page.reload()
    first, second = otio.adapters.read_from_string(export(page, ".otio")).video_tracks()[0]
    assert first.media_reference.target_url.endswith("beach.mp4")
    assert second.media_reference.target_url.endswith("forest.mp4")
    assert first.source_range.start_time.to_frames(RATE) == 49
    assert first.source_range.duration.to_frames(RATE) == 36

    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator(".pieces li")).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".pieces li").first).to_contain_text("0:01.96 – 0:03.40")


def test_the_menu_offers_every_format_and_exports_the_search_on_screen(page, site):
    page.goto(f"{site.address}#/search?words=a+wall")
    page.get_by_role("button", name="Export").click()
    expect(page.locator(".menu-item small")).to_have_count(len(SUFFIXES))
    assert set(page.locator(".menu-item small").all_inner_texts()) == set(SUFFIXES)
    page.keyboard.press("Escape")
    rows = json.loads(export(page, ".json"))
    assert [row["id"] for row in rows] == [hit["id"] for hit in site.search(words="a wall")]


def test_every_subject_exports_in_every_format(site, library, footage):
    beach = site.video("beach")
    site.api.post("selects", json={"video": beach, "start": 0, "end": 1})
    library.answer(beach, "sand", True)
    traced = site.api.post("traces?name=a.mp4", content=(footage / "forest.mp4").read_bytes())
    subjects = [
        {"query": {"like": f"{beach}@1"}, "limit": 1},
        {"tags": True},
        {"trace": traced.json()["id"]},
        {"selects": True, "handles": 0.2},
    ]
    for subject in subjects:
        for suffix in SUFFIXES:
            made = site.api.post("exports", json=subject | {"format": suffix[1:]})
            assert made.status_code == 200, (subject, suffix, made.text)
            file = site.api.get(f"exports/{made.json()['id']}")
            assert file.headers["Content-Disposition"].endswith(f'{suffix}"')
            assert len(file.content) > 50


@pytest.mark.parametrize(("start", "end"), [(2, 1), (1, 1), (99, 100)])
def test_a_select_outside_its_video_is_refused(site, start, end):
    asked = {"video": site.video("beach"), "start": start, "end": end}
    assert "in point" in site.api.post("selects", json=asked).json()["detail"]
    assert site.api.get("selects").json() == []
