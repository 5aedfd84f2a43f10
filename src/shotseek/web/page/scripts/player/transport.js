import { fill, h } from "../dom.js";
import { exactClock } from "../format.js";
import { iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { frameAt, frameLength } from "./frames.js";

/** The buttons, clock and keys that drive a screen. Call show() whenever the screen changes. */
export function createTransport(screen, media) {
  const { video } = screen;
  const frame = frameLength(media);
  const jump = (seconds) => () => screen.seek(screen.time() + seconds);
  const step = (frames) => () => {
    screen.pause();
    // The middle of a frame is safe from rounding on either side.
    screen.seek((frameAt(media, screen.time()) + frames + 0.5) * frame);
  };

  function setMuted(muted) {
    video.muted = muted;
    localStorage.setItem("muted", muted);
    relabel(mute, muted ? "muted" : "sound", muted ? "Unmute" : "Mute");
  }

  function relabel(control, symbol, label) {
    if (control.ariaLabel === label) return;
    control.ariaLabel = label;
    control.title = label;
    fill(control, icon(symbol));
  }

  const toggle = iconButton("play", "Play", screen.toggle, { disabled: !video });
  const mute = iconButton("sound", "Mute", () => setMuted(!video.muted));
  const now = h("strong");
  toggle.classList.add("play");
  if (video) setMuted(localStorage.getItem("muted") === "true");

  const element = h(
    "div.transport",
    null,
    toggle,
    video && [
      iconButton("back", "Back one frame", step(-1), { key: "," }),
      iconButton("forward", "Forward one frame", step(1), { key: "." }),
    ],
    h("span.time", null, now, ` / ${exactClock(media.duration)}`),
    video && [mute, iconButton("full", "Full screen", () => video.requestFullscreen())],
  );

  function show() {
    relabel(toggle, ...(screen.paused() ? ["play", "Play"] : ["pause", "Pause"]));
    now.textContent = exactClock(frameAt(media, screen.time()) * frame);
  }

  const keys = {
    " ": screen.toggle,
    ArrowLeft: jump(-1),
    ArrowRight: jump(1),
    ",": step(-1),
    ".": step(1),
  };
  show();
  return { element, show, keys };
}
