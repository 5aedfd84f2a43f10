"""Driving the page in the Chromium that is installed."""

import shutil

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_MOVING = """() => new Promise((resolve) => {
    const seen = new Set();
    const watch = () => {
        const video = document.querySelector("video");
        if (!video) return setTimeout(watch, 5);
        const shown = (_, { mediaTime }) => {
            if (seen.add(mediaTime).size > 1) resolve(Math.min(...seen));
            else video.requestVideoFrameCallback(shown);
        };
        video.requestVideoFrameCallback(shown);
        const ended = () => resolve(Math.min(video.currentTime, ...seen));
        if (video.ended) ended();
        video.addEventListener("ended", ended);
    };
    watch();
    setTimeout(() => resolve(null), 30000);
})"""


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


def moving_pictures(page):
    """Waits until the video has shown two frames or ended, and returns the time of the first."""
    time = page.evaluate(_MOVING)
    assert time is not None, page.inner_text("body")
    return time
