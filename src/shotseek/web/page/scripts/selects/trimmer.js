import * as api from "../api.js";
import { clamp, drag, fill, h, pressed } from "../dom.js";
import { exactClock, fileName, length, parseClock, share } from "../format.js";
import { button } from "../parts/controls.js";
import { toast } from "../parts/toast.js";
import { frameAt, frameLength, into, momentAt } from "../player/frames.js";
import { createScreen } from "../player/screen.js";
import { createTransport } from "../player/transport.js";

const CONTEXT_SECONDS = 5;
const TILES = 8;
const TYPING_PAUSE = 400;

/** Plays one select and moves its in and out points, to the frame. `save` gets each change. */
export function createTrimmer(select, media, save) {
  const frame = frameLength(media);
  const snap = (time) => Math.round(time / frame) * frame;
  const range = { start: select.start, end: select.end };
  const screen = createScreen(media, into(media, range.start), tick);
  const transport = createTransport(screen, media);
  const tiles = h("div.tiles");
  const kept = h("div.kept");
  const head = h("div.playhead");
  const total = h("span.time");
  let view;
  let typing;
  let previewing = false;

  const at = (time) => share(clamp((time - view.start) / (view.end - view.start), 0, 1));
  const timeAt = (x) => view.start + x * (view.end - view.start);

  function frameView() {
    const margin = Math.max(CONTEXT_SECONDS, (range.end - range.start) / 2);
    view = {
      start: Math.max(0, range.start - margin),
      end: Math.min(media.duration, range.end + margin),
    };
    const times = Array.from({ length: TILES }, (_, index) => timeAt((index + 0.5) / TILES));
    fill(
      tiles,
      times.map((time) => h("img", { src: api.keyframeUrl(momentAt(media, time).id), alt: "" })),
    );
  }

  function tick() {
    if (previewing && screen.time() >= range.end - frame) screen.pause();
    if (screen.paused()) previewing = false;
    transport.show();
    head.style.left = at(screen.time());
  }

  function draw() {
    kept.style.left = at(range.start);
    kept.style.right = `calc(100% - ${at(range.end)})`;
    for (const { side, handle, field } of ends) {
      handle.style.left = at(range[side]);
      handle.ariaValueNow = range[side].toFixed(3);
      field.value = exactClock(range[side]);
    }
    fill(total, length(range.end - range.start));
  }

  function move(side, time) {
    const [low, high] =
      side === "start" ? [0, range.end - frame] : [range.start + frame, media.duration];
    if (!Number.isNaN(time)) range[side] = Math.max(0, clamp(snap(time), low, high));
    screen.pause();
    screen.seek(side === "start" ? into(media, range.start) : range.end - frame / 2);
    draw();
  }

  function commit() {
    if (range.start < view.start || range.end > view.end) frameView();
    draw();
    save({ ...range, note: note.value });
  }

  function set(side, time) {
    move(side, time);
    commit();
  }

  function typed(side, text) {
    const time = parseClock(text);
    if (side === "start" ? time < range.end : time > range.start) return set(side, time);
    const fault = Number.isNaN(time)
      ? "Type a time in the clip, such as 1:23.50."
      : "The in point must come before the out point.";
    toast(fault);
    draw();
  }

  function endControls(side, label) {
    const nudge = (frames) => (event) =>
      set(side, range[side] + frames * (event.shiftKey ? 1 : frame));
    const handle = h(`div.handle.${side}`, {
      role: "slider",
      tabindex: 0,
      "aria-label": `${label} point`,
      "aria-valuemin": 0,
      "aria-valuemax": media.duration,
      onkeydown: (event) => pressed(event, { ArrowLeft: nudge(-1), ArrowRight: nudge(1) }),
      onpointerdown: (event) => {
        event.stopPropagation();
        drag(event, track, (x) => move(side, timeAt(x)), commit);
      },
    });
    const field = h("input.field.clock", { onchange: () => typed(side, field.value) });
    return { side, handle, field, labelled: h("label.labelled", null, label, field) };
  }

  function preview() {
    screen.seek(into(media, range.start));
    screen.play();
    previewing = true;
  }

  const ends = [endControls("start", "In"), endControls("end", "Out")];
  const note = h("input.field", {
    value: select.note,
    maxlength: 1000,
    placeholder: "Becomes a marker",
    onchange: commit,
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(() => note.isConnected && commit(), TYPING_PAUSE);
    },
  });
  const onpointerdown = (event) => drag(event, track, (x) => screen.seek(timeAt(x)));
  const track = h(
    "div.trim",
    { onpointerdown },
    h("div.trim-view", null, tiles, kept),
    head,
    ends.map(({ handle }) => handle),
  );
  const markIn = () => set("start", frameAt(media, screen.time()) * frame);
  const markOut = () => set("end", (frameAt(media, screen.time()) + 1) * frame);
  const cutting = h(
    "div.row",
    null,
    total,
    button("In", markIn, { kind: "bare", key: "I" }),
    button("Out", markOut, { kind: "bare", key: "O" }),
    button("Play it", preview, { symbol: "play", key: "P", disabled: !screen.video }),
  );
  const deck = h(
    "div.deck",
    { hidden: media.rate === 0 },
    h("div.deck-buttons", null, transport.element, cutting),
    track,
    h(
      "div.trim-fields",
      null,
      ends.map(({ labelled }) => labelled),
      h("label.labelled", null, "Note", note),
    ),
  );
  frameView();
  draw();
  tick();
  return {
    element: h("section.reviewed", { "aria-label": fileName(media.path) }, screen.element, deck),
    keys: { ...transport.keys, i: markIn, o: markOut, p: preview },
    close: screen.close,
  };
}
