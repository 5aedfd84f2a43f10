import * as api from "../api.js";
import { clamp, fill, h } from "../dom.js";
import { notice } from "../parts/states.js";
import { convert } from "./conversion.js";
import { frameLength, momentAt } from "./frames.js";

/**
 * Shows `media`, as GET /api/media/ID describes it, from `start`. `changed` is called as time
 * passes. The caller must close() it, which stops any conversion.
 */
export function createScreen(media, start, changed = () => {}) {
  const last = Math.max(0, media.duration - frameLength(media) / 2);
  const screen = media.online && media.rate > 0 ? moving : keyframes;
  return screen(media, (time) => clamp(time, 0, last), start, changed);
}

function keyframes(media, inside, start, changed) {
  let time;
  const image = h("img", { alt: media.online ? "Photo" : "Keyframe" });
  const where = `This file is offline, so only its keyframes are shown. It was at ${media.path}`;
  function seek(to) {
    time = inside(to);
    image.src = media.online
      ? api.frameUrl(media.id, 0)
      : api.keyframeUrl(momentAt(media, time).id);
    queueMicrotask(changed);
  }
  seek(start);
  const nothing = () => {};
  return {
    element: h("div.screen", null, image, !media.online && notice("offline", where)),
    time: () => time,
    paused: () => true,
    seek,
    play: nothing,
    pause: nothing,
    toggle: nothing,
    close: nothing,
  };
}

function moving(media, inside, start, changed) {
  const closed = new AbortController();
  const poster = media.moments.length > 0 ? api.keyframeUrl(momentAt(media, start).id) : null;
  const video = h("video", { playsinline: true, poster, "aria-label": "Video" });
  const problem = h("div.screen-problem");
  const element = h("div.screen.waiting", null, video, h("div.spinner"), problem);
  let converting = false;
  let wanted = inside(start);
  let playing = false;

  const listen = (name, listener) =>
    video.addEventListener(name, listener, { signal: closed.signal });

  function failed(error) {
    element.classList.remove("waiting");
    fill(problem, notice("alert", error.message));
  }

  function play() {
    playing = true;
    // A browser may refuse to start without a click, and the play button is there for that.
    video.play().catch(() => {});
  }

  function pause() {
    playing = false;
    video.pause();
  }

  function seek(time) {
    wanted = inside(time);
    video.currentTime = wanted;
    fill(problem);
    changed();
  }

  function startConverting() {
    wanted = video.readyState > 0 ? video.currentTime : wanted;
    converting = true;
    convert(video, media, closed.signal, failed);
    video.currentTime = wanted;
    if (playing) play();
  }

  function tick() {
    if (closed.signal.aborted) return;
    changed();
    if (!video.paused) requestAnimationFrame(tick);
  }

  listen("error", () => {
    if (converting) failed(new Error("This browser cannot play H.264 video. Try another browser."));
    else startConverting();
  });
  listen("loadedmetadata", () => {
    // Without a decoder a browser plays the sound alone, and with a wrong length it cannot seek.
    const fit = video.videoWidth > 0 && Math.abs(video.duration - media.duration) < 1;
    if (!converting && !fit) startConverting();
  });
  listen("waiting", () => element.classList.add("waiting"));
  listen("seeking", () => element.classList.add("waiting"));
  for (const name of ["canplay", "playing", "seeked"]) {
    listen(name, () => element.classList.remove("waiting"));
  }
  for (const name of ["play", "pause", "seeked"]) listen(name, tick);
  const toggle = () => (video.paused ? play() : pause());
  listen("click", toggle);

  if (media.direct) {
    video.src = api.fileUrl(media.id);
    video.currentTime = wanted;
  } else startConverting();

  function close() {
    closed.abort();
    video.removeAttribute("src");
    video.load();
  }

  const time = () => Math.min(video.currentTime, inside(Number.POSITIVE_INFINITY));
  return { element, video, time, paused: () => video.paused, seek, play, pause, toggle, close };
}
