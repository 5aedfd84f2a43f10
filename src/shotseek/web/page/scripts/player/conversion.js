// Plays what the browser cannot: the server converts piece after piece, just ahead of the viewer.

import * as api from "../api.js";
import { wasAborted } from "../parts/toast.js";
import { frameAt, frameLength } from "./frames.js";

const TYPE = 'video/mp4; codecs="avc1.42C01F, mp4a.40.2"';
const PIECE = 20;
const SHORTEST_PIECE = 5;
const AHEAD = 8;
const NEAR = 0.25;

const event = (target, name) =>
  new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

/** Feeds `video` until `left` aborts. */
export async function convert(video, media, left, failed) {
  const source = new MediaSource();
  video.src = URL.createObjectURL(source);
  await event(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  if (left.aborted) return;
  const buffer = source.addSourceBuffer(TYPE);
  source.duration = media.duration;
  const nextSignal = api.latestOnly();
  let loading = null;

  function bufferedUntil(time) {
    for (let range = 0; range < buffer.buffered.length; range++) {
      const [start, end] = [buffer.buffered.start(range), buffer.buffered.end(range)];
      if (start - 0.001 <= time && time < end) return end;
    }
    return null;
  }

  async function load(start, signal) {
    // Pieces end on a fixed grid, so that the server's cache has the next one on a second visit.
    const end = Math.min(Math.ceil((start + SHORTEST_PIECE) / PIECE) * PIECE, media.duration);
    const response = await api.send(api.pieceUrl(media.id, start, end), { signal });
    const reader = response.body.getReader();
    if (source.readyState === "open") buffer.abort();
    buffer.timestampOffset = start;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      signal.throwIfAborted();
      buffer.appendBuffer(chunk.value);
      await event(buffer, "updateend");
    }
    signal.throwIfAborted();
    if (bufferedUntil(Math.max(start, end - NEAR)) === null) {
      throw new Error("The conversion broke off. The file may be damaged here; try another point.");
    }
    if (end === media.duration) source.endOfStream();
  }

  function nextStart() {
    const time = Math.min(video.currentTime, media.duration - frameLength(media) / 2);
    const until = bufferedUntil(time);
    if (until === null) return frameAt(media, time) * frameLength(media);
    if (until - time > AHEAD || until > media.duration - NEAR) return null;
    const line = Math.round(until / PIECE) * PIECE;
    return Math.abs(line - until) < NEAR ? line : until;
  }

  async function feed() {
    const start = loading === null && !left.aborted ? nextStart() : null;
    if (start === null) return;
    const signal = nextSignal();
    loading = start;
    try {
      await load(start, signal);
    } catch (error) {
      if (!wasAborted(error) && !signal.aborted) failed(error);
      return;
    }
    loading = null;
    feed();
  }

  function jumped() {
    const time = video.currentTime;
    const coming = loading !== null && loading <= time && time - loading < 1;
    if (bufferedUntil(time) !== null || coming) return feed();
    nextSignal();
    loading = null;
    feed();
  }

  left.addEventListener("abort", nextSignal);
  video.addEventListener("seeking", jumped, { signal: left });
  video.addEventListener("timeupdate", feed, { signal: left });
  feed();
}
