import pytest
from playwright.sync_api import expect

from shotseek import Library
from videos import write_shots

SUBJECT = 100
LABELLED = 12


@pytest.fixture(scope="module")
def clips(tmp_path_factory, tiny_model):
    """Sixteen clips in a library. The even ones share a scene."""
    folder = tmp_path_factory.mktemp("clips")
    for number in range(16):
        scenes = [number, 50 + number if number % 2 else SUBJECT]
        write_shots(folder / f"clips/c{number:02}.mp4", scenes, 1, rate=10)
    with Library(folder / "library", model=tiny_model) as library:
        library.index(folder / "clips")
        yield library


@pytest.fixture
def site(clips, serve):
    yield serve(clips)
    for learned in clips.tags():
        clips.delete_tag(learned.tag)


def table(tag):
    rows = [f"c{number:02}.mp4,{'none' if number % 2 else tag}" for number in range(LABELLED)]
    return "\n".join(["file,tags", *rows, f"lost.mp4,{tag}"]).encode()


def test_a_table_is_shown_before_it_is_applied_and_the_threshold_moves(
    page, site, clips, accessible
):
    page.goto(f"{site.address}#/tags")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a label table").click()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table("<b>fox")})
    expect(page.get_by_role("row", name="<b>fox 6 6")).to_be_visible()
    expect(page.locator(".problems")).to_contain_text("lost.mp4")
    assert clips.tags() == []
    accessible()

    page.get_by_role("button", name="Apply and learn").click()
    expect(page.get_by_role("heading", name="<b>fox")).to_be_visible()
    (learned,) = clips.tags()
    expect(page.locator(".held-out strong")).to_have_text(
        [f"{value:.0%}" for value in (learned.precision, learned.recall, learned.threshold)]
    )
    expect(page.locator(".card")).to_have_count(len(clips.tag()))
    accessible()
    with page.expect_response("**/tags/threshold"):
        page.get_by_role("slider", name="Threshold").press("Home")
    assert clips.tags()[0].threshold == pytest.approx(0.01)
    expect(page.locator(".held-out strong").nth(1)).to_have_text("100%")

    page.locator(".card-face").first.click()
    expect(page.locator(".lane.tagged .curve")).to_be_visible()


def test_review_takes_one_key_for_each_clip_and_learns_again(page, site, clips, accessible):
    clips.read_labels("a.csv", data=table("fox"))
    clips.learn()
    first, second, third, _ = clips.uncertain("fox")
    page.goto(f"{site.address}#/tags?tag=fox&review=1")
    expect(page.locator(".reviewed")).to_contain_text(first.path.name)
    expect(page.locator(".lane.tagged")).to_be_visible()
    started = page.evaluate("startedAt")
    assert started == pytest.approx(first.moments[0].time, abs=0.3)
    accessible()
    for key, shown in (("y", second), ("y", third), ("u", second), ("n", third)):
        page.keyboard.press(key)
        expect(page.locator(".reviewed")).to_contain_text(shown.path.name)
    page.keyboard.press("l")
    expect(page.get_by_text("Learned again")).to_be_visible()
    said = {one.video: one.present for one in clips.tag(all=True) if one.source == "person"}
    assert (said[first.video], said[second.video], len(said)) == (True, False, LABELLED + 2)
    assert clips.tags()[0].new_answers == 0


def test_a_tag_is_made_from_a_few_clips_and_deleted(page, site, clips):
    page.goto(site.address)
    for name in ("c00", "c02", "c04"):
        card = page.locator(".card", has_text=name).first
        card.locator(".card-face").focus()
        with page.expect_response("**/api/search"):
            page.keyboard.press("y")
    page.get_by_role("button", name="Make a tag").click()
    page.get_by_role("dialog").get_by_label("Tag").fill("stripes")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Answers: 3 yes, 0 no")).to_be_visible()
    page.get_by_role("button", name="Delete this tag").click()
    page.get_by_role("button", name="Delete the tag").click()
    expect(page.get_by_text("No tags yet")).to_be_visible()
    assert clips.tags() == []
