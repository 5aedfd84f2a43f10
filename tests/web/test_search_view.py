import base64
import re

from playwright.sync_api import expect

from shotseek.media.preview import to_jpeg
from videos import pan, write_shots

DROP = """([kind, data]) => {
    const files = new DataTransfer();
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    files.items.add(new File([bytes], "still.jpg"));
    dispatchEvent(kind === "paste"
        ? new ClipboardEvent(kind, { clipboardData: files })
        : new DragEvent(kind, { dataTransfer: files }));
}"""


def still(seed):
    return to_jpeg(list(pan(seed, 3))[1])


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Best first")).to_be_visible()


def order(page):
    return page.locator("main .card").evaluate_all("cards => cards.map(card => card.dataset.id)")


def test_the_address_holds_the_query_so_back_and_bookmarks_work(page, site, accessible):
    page.goto(site.address)
    expect(page.locator(".card")).to_have_count(4)
    assert "token" not in page.url
    search(page, "a red wall")
    assert order(page) == [hit["id"] for hit in site.search(words="a red wall")]
    accessible()
    bookmark = page.url
    page.get_by_label("Folder").select_option(index=2)
    expect(page.locator(".card", has_text="beach")).to_have_count(0)
    expect(page.locator(".card", has_text="harbour").first).to_be_visible()
    page.go_back()
    expect(page.locator(".card", has_text="beach").first).to_be_visible()
    page.goto("about:blank")
    page.goto(bookmark)
    expect(page.get_by_role("searchbox")).to_have_value("a red wall")


def test_a_pasted_or_dropped_picture_finds_its_shot_and_a_box_narrows_it(page, site, accessible):
    page.goto(site.address)
    expect(page.locator(".card")).to_have_count(4)
    for kind, seed, source in (("paste", 5, "forest.mp4"), ("drop", 7, "market.mp4")):
        page.evaluate(DROP, [kind, base64.b64encode(still(seed)).decode()])
        expect(page.get_by_text("Best first")).to_be_visible()
        expect(page.locator(".card").first).to_contain_text(source)

    page.locator(".example-picture").click()
    expect(page.locator(".drawing")).to_have_attribute("style", re.compile("--shape"))
    accessible()
    x, y, width, height = page.locator(".drawing").bounding_box().values()
    page.mouse.move(x + 0.1 * width, y + 0.2 * height)
    page.mouse.down()
    page.mouse.move(x + 0.7 * width, y + 0.9 * height)
    page.mouse.up()
    page.get_by_role("button", name="Find this object").click()
    expect(page.locator(".card .found").first).to_be_visible()
    area = [float(part) for part in page.url.partition("area=")[2].split("%2C")]
    assert [round(part, 1) for part in area] == [0.1, 0.2, 0.6, 0.7]


def test_answers_rerank_can_be_undone_and_survive_a_restart(page, library, running, accessible):
    with running(library) as site:
        page.goto(site.address)
        search(page, "a wall")
        first, second, *_ = before = order(page)
        page.keyboard.press("ArrowDown")
        page.keyboard.press("n")
        expect(page.locator(f'[data-id="{first}"]')).to_have_count(0)
        page.keyboard.press("u")
        expect(page.locator(".card").first).to_have_attribute("data-id", first)
        assert order(page) == before
        page.keyboard.press("ArrowRight")
        page.keyboard.press("y")
        expect(page.locator(f'[data-id="{second}"]')).to_have_attribute("data-verdict", "yes")
        accessible()
        page.reload()
        expect(page.get_by_text("1 yes, 0 no")).to_be_visible()
        place = page.url.partition("#")[2]
        page.goto("about:blank")
    with running(library) as site:
        page.goto(f"{site.address}#{place}")
        expect(page.locator('[data-verdict="yes"]')).to_have_attribute("data-id", second)
        assert order(page) == [hit["id"] for hit in site.search(words="a wall", yes=[second])]


def test_more_like_this_and_a_box_work_from_the_keyboard(page, site):
    page.goto(site.address)
    expect(page.locator(".card")).to_have_count(4)
    chosen = order(page)[1]
    for key in ("ArrowDown", "ArrowRight", "m"):
        page.keyboard.press(key)
    expect(page.get_by_text("Best first")).to_be_visible()
    assert f"like={chosen.replace('@', '%40')}" in page.url
    for key in ("ArrowDown", "b", "ArrowRight", "Shift+ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"area=0\.27%2C0\.25%2C0\.5%2C0\.52"))


def test_a_saved_search_reopens_with_its_picture_and_filters(page, site, accessible):
    picture = site.api.post("pictures", content=still(4)).json()["id"]
    page.goto(f"{site.address}#/search?picture={picture}&area=0.25,0.25,0.5,0.5")
    page.get_by_role("button", name="More filters").click()
    page.get_by_label("Shortest").fill("5")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".card", has_text="market").first).to_be_visible()
    expect(page.locator(".card", has_text="forest")).to_have_count(0)
    found = order(page)
    page.get_by_role("button", name="Saved").click()
    page.get_by_role("button", name="Save this search").click()
    page.get_by_label("Name").fill("long / ones")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved “long / ones”")).to_be_visible()
    search(page, "other")
    page.get_by_role("button", name="Saved").click()
    accessible()
    page.get_by_role("button", name="long / ones", exact=True).click()
    expect(page).to_have_url(re.compile(f"#/search\\?picture={picture}&area=.*min_duration=5"))
    expect(page.locator(".card")).to_have_count(len(found))
    assert order(page) == found


def test_the_grid_grows_as_it_scrolls(page, empty_library, serve, tmp_path):
    site = serve(empty_library, write_shots(tmp_path / "many.mp4", range(70), 1, rate=10))
    page.set_viewport_size({"width": 400, "height": 600})
    page.goto(f"{site.address}#/search?words=anything")
    expect(page.locator(".card")).to_have_count(48)
    page.locator(".card").last.scroll_into_view_if_needed()
    expect(page.locator(".card").nth(48)).to_be_attached()
    assert len(set(order(page))) == len(order(page))


def test_names_and_queries_stay_text(page, empty_library, serve, tmp_path):
    name, words = "&lt;b&gt; 'é' #1 %20.mp4", '<img src=x onerror="alert(1)">'
    site = serve(empty_library, write_shots(tmp_path / name, [1]))
    page.goto(site.address)
    search(page, words)
    expect(page.locator(".caption").first).to_contain_text(name)
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value(words)


def test_a_search_that_fails_or_finds_nothing_says_what_to_do(
    page, site, console_errors, accessible
):
    page.goto(f"{site.address}#/search?picture=gone")
    expect(page.get_by_role("alert")).to_contain_text("Drop it on the page again")
    accessible()
    assert all("404" in text for text in console_errors)
    console_errors.clear()
    page.goto(page.url.replace("picture=gone", "words=a&min_duration=999"))
    page.get_by_role("link", name="Clear the filters").click()
    expect(page.locator(".card").first).to_be_visible()
