import { watch } from "../address.js";
import * as api from "../api.js";
import { h } from "../dom.js";
import { exactClock, fileName, percent } from "../format.js";
import { addSelect } from "../live.js";
import { button } from "../parts/controls.js";
import { frameLength, into } from "../player/frames.js";
import { createScreen } from "../player/screen.js";

export const span = (start, end) => `${exactClock(start)} – ${exactClock(end)}`;

const side = (title, name, when, screen) =>
  h(
    "figure.side",
    null,
    screen,
    h(
      "figcaption",
      null,
      h("small", null, title),
      h("span.cut", null, name),
      h("span.time", null, when),
    ),
  );

/** The query and its source side by side. For a clip, both play the piece together. */
export function createPair(traced, match, source) {
  const { query_start: queryStart, query_end: queryEnd, start, end } = match;
  const theirs = createScreen(source, into(source, start));
  const ours = traced.clip && createScreen(traced.clip, into(traced.clip, queryStart), watchEnd);
  const screens = [ours, theirs].filter(Boolean);
  if (theirs.video) theirs.video.muted = true;

  function watchEnd() {
    if (ours.time() >= queryEnd - frameLength(traced.clip)) for (const one of screens) one.pause();
  }

  function play() {
    ours.seek(into(traced.clip, queryStart));
    theirs.seek(into(source, start));
    for (const one of screens) one.play();
  }

  const still = () =>
    h("div.screen", null, h("img", { src: api.pictureUrl(traced.picture), alt: "Your still" }));
  const element = h(
    "section.stack",
    { "aria-label": "The query and its source" },
    h(
      "div.sides",
      null,
      ours
        ? side("Your edit", traced.name, span(queryStart, queryEnd), ours.element)
        : side("Your still", traced.name, "", still()),
      side(
        "Source",
        fileName(match.path),
        ours ? span(start, end) : exactClock(start),
        theirs.element,
      ),
    ),
    h(
      "div.row",
      null,
      h("span.pill.good", null, `${percent(match.score)} match`),
      match.mirrored && h("span.pill", null, "Mirrored"),
      !match.verified && h("span.pill.warn", null, "Source offline: times are approximate"),
      h("span.grow"),
      ours && button("Play both", play, { symbol: "play", key: "P" }),
      button("Open the source", () => watch(match.video, into(source, start)), {
        symbol: "film",
      }),
      button("Add to selects", () => addSelect(match), { symbol: "selects", key: "S" }),
    ),
  );
  const close = () => {
    for (const one of screens) one.close();
  };
  return { element, close, keys: { s: () => addSelect(match), ...(ours && { p: play }) } };
}
