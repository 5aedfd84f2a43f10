import os
import shutil
import sys
import threading

import pytest
from playwright.sync_api import expect

from videos import write_shots


def test_a_folder_is_added_and_each_file_left_out_has_its_reason(
    page, empty_library, serve, footage, tmp_path, accessible
):
    folder = shutil.copytree(footage, tmp_path / "cards/monday")
    (folder / "broken.mp4").write_bytes(b"")
    page.goto(serve(empty_library).address)
    expect(page.get_by_text("Start with a folder of videos")).to_be_visible()
    accessible()
    page.get_by_role("button", name="Add a folder").click()
    page.get_by_label("Folder", exact=True).last.fill(str(folder.parent))
    page.keyboard.press("Enter")
    page.get_by_role("button", name="monday").click()
    expect(page.get_by_role("button", name="day2")).to_be_visible()
    accessible()
    page.get_by_role("button", name="Add this folder").click()
    expect(page.locator(".card")).to_have_count(4)

    page.keyboard.press("5")
    expect(page.get_by_text("Up to date")).to_be_visible()
    expect(page.locator("tbody tr").first).to_contain_text("is empty")
    accessible()
    page.get_by_role("button", name="Failed 1").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_text("The library is empty")).to_be_visible()
    assert (folder / "beach.mp4").exists()


def test_indexing_pauses_and_resumes(
    page, empty_library, running, footage, monkeypatch, accessible
):
    index, resumed = empty_library.index, threading.Event()

    def held_at_first(paths, *, progress, stop, **options):
        def hold(step):
            progress(step)
            if step.stage == "indexing" and not resumed.is_set():
                stop.wait(60)

        return index(paths, progress=hold, stop=stop, **options)

    monkeypatch.setattr(empty_library, "index", held_at_first)
    with running(empty_library, footage) as site:
        page.goto(f"{site.address}#/library")
        expect(page.get_by_text("of 4 files")).to_be_visible()
        accessible()
        page.get_by_role("button", name="Pause").click()
        expect(page.get_by_role("heading", name="Paused")).to_be_visible()
        assert empty_library.totals().videos < 4
        resumed.set()
        page.get_by_role("button", name="Resume").click()
        expect(page.get_by_text("Up to date")).to_be_visible()
        expect(page.get_by_role("button", name="Ready 4")).to_be_visible()


def test_a_folder_added_while_the_library_is_busy_is_not_lost(empty_library, running, footage):
    with running(empty_library) as site:
        site.wait_for("idle")
        with empty_library._store.writer():
            site.api.post("folders", json={"path": str(footage / "day2")})
            assert "being changed" in site.wait_for("failed")["indexing"]["problem"]
        site.api.post("indexing/resume")
        assert site.wait_for("idle")["summary"]["videos"] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_a_name_that_is_not_utf8_is_listed_found_and_played(empty_library, serve, tmp_path):
    path = tmp_path / "old" / os.fsdecode(b"caf\xe9.avi")
    write_shots(path.with_name("a.avi"), [1]).rename(path)
    site = serve(empty_library, path.parent)
    (hit,) = site.search()
    assert hit["path"] == str(path)
    assert site.api.get(f"media/{site.video('caf')}").json()["path"] == str(path)
    assert site.api.get(f"media/{hit['video']}/piece?start=0&end=1").status_code == 200


def test_every_view_fits_a_narrow_window(page, site, accessible):
    site.api.post("selects", json={"video": site.video("beach"), "start": 0, "end": 1})
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(site.address)
    for view, landmark in {
        "Search": ".card",
        "Tags": ".state-symbol",
        "Trace": ".state-symbol",
        "Selects": ".trim",
        "Library": "tbody tr",
    }.items():
        page.get_by_role("navigation").get_by_role("link", name=view).click()
        expect(page).to_have_title(f"{view} – shotseek")
        expect(page.locator(landmark).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keyboard")).to_be_visible()
    accessible()


def test_the_page_says_when_the_server_has_gone(page, library, running):
    with running(library) as site:
        page.goto(site.address)
        expect(page.locator(".card")).to_have_count(4)
    expect(page.locator(".banner")).to_contain_text("shotseek serve")
