import { go, stopWatching } from "../address.js";
import * as api from "../api.js";
import { fill, h, pressed } from "../dom.js";
import { clock, exactClock, fileName, folderOf } from "../format.js";
import { addSelect } from "../live.js";
import { button, iconButton } from "../parts/controls.js";
import { failure, loading } from "../parts/states.js";
import { attempt, wasAborted } from "../parts/toast.js";
import { drawBox } from "../search/box.js";
import { exampleUrl, filtersOf, writeArea } from "../search/query.js";
import { tagClip } from "../tags/making.js";
import { frameAt, frameLength, into, momentAt, shotsOf } from "./frames.js";
import { createScreen } from "./screen.js";
import { createFilmstrip, createTimeline } from "./timeline.js";
import { createTransport } from "./transport.js";

const nextSignal = api.latestOnly();

/** Lays the player over the page, or with no video takes it away. */
export async function showPlayer(video, start, query) {
  const signal = nextSignal();
  if (!video) return;
  const oncancel = (event) => {
    event.preventDefault();
    stopWatching();
  };
  const dialog = h("dialog.player", { "aria-label": "Player", tabindex: -1, oncancel });
  const title = h("div.grow");
  const header = h(
    "div.player-top",
    null,
    iconButton("back", "Close the player", stopWatching),
    title,
  );
  document.body.append(fill(dialog, header, loading("Opening the video")));
  dialog.showModal();
  dialog.focus();
  signal.addEventListener("abort", () => {
    dialog.close();
    dialog.remove();
  });
  try {
    const media = await api.get(`media/${encodeURIComponent(video)}`, {}, signal);
    fill(title, h("h2.cut", null, fileName(media.path)), h("small.cut", null, facts(media)));
    play(dialog, header, media, start, query, signal);
  } catch (error) {
    if (!wasAborted(error))
      dialog.lastChild.replaceWith(failure("This video cannot be shown", error));
  }
}

function facts({ width, height, rate, codec, duration, timecode, path }) {
  const timing = rate > 0 ? [`${Number(rate.toFixed(3))} fps`, clock(duration)] : [];
  const parts = [`${width} × ${height}`, codec, ...timing, timecode, folderOf(path)];
  return parts.filter(Boolean).join(" · ");
}

function play(dialog, header, media, start, query, signal) {
  const shots = shotsOf(media);
  const frame = frameLength(media);
  let range = null;
  const screen = createScreen(media, into(media, start), update);
  const transport = createTransport(screen, media);
  const timeline = createTimeline(media, screen.seek);
  const filmstrip = createFilmstrip(media, (time) => screen.seek(into(media, time)));
  const marks = h("span.time");
  const shotIndex = () =>
    Math.max(
      0,
      shots.findLastIndex((shot) => shot.start <= screen.time() + 0.001),
    );
  const frameStart = () => frameAt(media, screen.time()) * frame;

  function update() {
    transport.show();
    timeline.show(screen.time(), range);
    filmstrip.show(momentAt(media, screen.time()));
  }

  function mark(next) {
    range = next;
    fill(marks, `${exactClock(range.start)} – ${exactClock(range.end)}`);
    update();
  }

  function markIn() {
    const from = frameStart();
    mark({ start: from, end: range?.end > from ? range.end : shots[shotIndex()].end });
  }

  function markOut() {
    const to = Math.min(frameStart() + frame, media.duration);
    mark({ start: range?.start < to ? range.start : shots[shotIndex()].start, end: to });
  }

  function example() {
    screen.pause();
    if (!screen.video) return { like: momentAt(media, screen.time()).id };
    return { video: media.id, at: screen.time().toFixed(3) };
  }

  const search = (picture, area) =>
    go("search", { ...filtersOf(query ?? {}), ...picture, area: writeArea(area) });
  const searchFrame = () => search(example());
  const searchBox = () => {
    const picture = example();
    drawBox(exampleUrl(picture), null, (area) => search(picture, area));
  };
  const select = () => addSelect({ video: media.id, ...(range ?? shots[shotIndex()]) });
  const toShot = (step) => () => {
    const shot = shots[shotIndex() + step];
    if (shot) screen.seek(into(media, shot.start));
  };
  const keys = {
    ...transport.keys,
    ArrowUp: toShot(-1),
    ArrowDown: toShot(1),
    f: searchFrame,
    b: searchBox,
    i: markIn,
    o: markOut,
    s: select,
  };

  header.append(
    h(
      "div.row",
      null,
      button("Search this frame", searchFrame, { symbol: "search", key: "F" }),
      button("Draw a box", searchBox, { symbol: "box", key: "B" }),
      button("Tag", () => tagClip(momentAt(media, screen.time()).id), { symbol: "tag" }),
    ),
  );
  const cutting = h(
    "div.row",
    null,
    marks,
    button("In", markIn, { kind: "bare", key: "I" }),
    button("Out", markOut, { kind: "bare", key: "O" }),
    button("Add to selects", select, { symbol: "selects", key: "S" }),
  );
  const deck = h(
    "div.deck",
    { hidden: media.rate === 0 },
    h("div.deck-buttons", null, transport.element, cutting),
    timeline.element,
    filmstrip.element,
  );
  dialog.lastChild.replaceWith(screen.element, deck);
  dialog.addEventListener("keydown", (event) => pressed(event, keys));
  signal.addEventListener("abort", screen.close);
  update();
  screen.play();
  attempt(async () => {
    timeline.addCurves(await api.post("curves", { video: media.id, query }, signal));
  });
}
