import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from browsing import CHROMIUM, launch
from shotseek.web.server import open_server

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
PATIENCE_SECONDS = 60
NOTE_START = """window.startedAt = new Promise((resolve) =>
    addEventListener("playing", ({ target }) => resolve(target.currentTime), true));"""


class Site:
    """A running server, and a client that holds its token."""

    def __init__(self, address, client):
        self.address = address
        self.api = client

    def wait_for(self, state):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (status := self.api.get("status").json())["indexing"]["state"] != state:
            assert time.monotonic() < deadline, status
            time.sleep(0.05)
        return status

    def video(self, name):
        return self.api.get("files", params={"name": name}).json()["files"][0]["id"]

    def search(self, **query):
        response = self.api.post("search", json={"query": query})
        assert response.status_code == 200, response.text
        return response.json()


@contextmanager
def _running(library, *paths):
    with open_server(library, paths, port=0) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        origin, token = server.address.split("/?token=")
        headers = {"Authorization": f"Bearer {token}"}
        try:
            with httpx.Client(
                base_url=f"{origin}/api", headers=headers, timeout=PATIENCE_SECONDS, trust_env=False
            ) as client:
                yield Site(server.address, client)
        finally:
            server.stop()
            thread.join()


@pytest.fixture
def running():
    """`with running(library, *paths) as site:` serves for the length of the block."""
    return _running


@pytest.fixture
def serve():
    """`serve(library, *paths)` serves until the test ends, and returns once all is indexed."""
    with ExitStack() as servers:

        def start(library, *paths):
            site = servers.enter_context(_running(library, *paths))
            site.wait_for("idle")
            return site

        yield start


@pytest.fixture
def site(library, serve):
    return serve(library)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 500)
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def console_errors():
    """A test that provokes a refusal takes it out of this list."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page(browser, console_errors):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.add_init_script(NOTE_START)
        page.on("console", lambda said: said.type == "error" and console_errors.append(said.text))
        page.on("pageerror", lambda error: console_errors.append(error.stack))
        yield page
        page.close()
        # Servers stop before the browser does, and the page keeps asking them for their status.
        console_errors[:] = [text for text in console_errors if "ERR_CONNECTION_" not in text]


@pytest.fixture
def accessible(page):
    """Checks the page as it stands with axe, in light and in dark."""
    if not AXE.exists():
        pytest.skip("axe is not installed: run `npm ci`")

    def check():
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text("utf-8"))
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
            serious = [
                (fault["id"], [(node["target"], node["failureSummary"]) for node in fault["nodes"]])
                for fault in found["violations"]
                if fault["impact"] in ("serious", "critical")
            ]
            assert serious == [], scheme

    return check
