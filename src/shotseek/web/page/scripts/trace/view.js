import { go } from "../address.js";
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count, exactClock, fileName, length, share } from "../format.js";
import { status } from "../live.js";
import { thumbnail } from "../parts/cards.js";
import { button, chooseFile } from "../parts/controls.js";
import { exportMenu } from "../parts/export.js";
import { empty, failure, heading, loading } from "../parts/states.js";
import { attempt, wasAborted } from "../parts/toast.js";
import { createPair, span } from "./pair.js";

function outcome({ clip, matches }) {
  if (!clip)
    return matches.length === 1
      ? "One source found."
      : `${count(matches.length, "source")} found, best first.`;
  const found = matches.reduce((sum, match) => sum + match.query_end - match.query_start, 0);
  return `${count(matches.length, "piece")} found: ${length(found)} of ${length(clip.duration)}.`;
}

export function traceView() {
  const element = h("div.view.stack");
  const nextSignal = api.latestOnly();
  const nextPairSignal = api.latestOnly();
  let keys = {};

  const choose = () => chooseFile("", take);
  const chooseButton = (label, kind) => button(label, choose, { symbol: "picture", kind });
  const title = (text = "Find where a still or an edit came from.", ...actions) =>
    heading("Trace", text, ...actions);

  async function guarded(action) {
    try {
      await action(hide());
    } catch (error) {
      if (wasAborted(error)) return;
      fill(
        element,
        title(undefined, chooseButton("Choose another file")),
        failure("This file cannot be traced", error),
      );
    }
  }

  const take = (file) =>
    guarded(async (signal) => {
      const wait =
        "A still takes a moment. An edit takes longer, as each piece is checked against its source.";
      fill(element, title(), loading(`Tracing ${file.name}`, wait));
      const { id } = await api.upload("traces", file, status.value.limits.video, signal);
      go("trace", { id });
    });

  function showMatches(traced) {
    const { clip, matches } = traced;
    const stage = h("div");
    let chosen = 0;

    async function pick(index) {
      if (!matches[index]) return;
      const signal = nextPairSignal();
      chosen = index;
      for (const list of [rows, blocks]) {
        for (const [at, one] of list.entries()) one.ariaCurrent = at === index ? "true" : null;
      }
      const source = await api.get(`media/${matches[index].video}`, {}, signal);
      const pair = createPair(traced, matches[index], source);
      signal.addEventListener("abort", pair.close);
      keys = { ...pair.keys, ArrowLeft: step(-1), ArrowRight: step(1) };
      fill(stage, pair.element);
    }

    const picking = (index) => () => attempt(() => pick(index));
    const step = (by) => () => attempt(() => pick(chosen + by));
    const rows = matches.map((match, index) => {
      const where = clip ? span(match.start, match.end) : exactClock(match.start);
      const about = [h("span.cut", null, fileName(match.path)), h("small.time", null, where)];
      const face = [
        thumbnail(api.keyframeUrl(`${match.video}@${match.start}`)),
        h("span.grow", null, about),
      ];
      const place =
        clip && h("span.pill", { title: "Time in your edit" }, exactClock(match.query_start));
      return h(
        "li",
        null,
        h("button.piece", { type: "button", onclick: picking(index) }, face, place),
      );
    });
    const blocks = (clip ? matches : []).map(({ query_start: start, query_end: end }, index) => {
      const style = {
        left: share(start / clip.duration),
        width: share((end - start) / clip.duration),
      };
      return h("span", { style, onclick: picking(index) }, index + 1);
    });
    const actions = [
      chooseButton("Trace another file"),
      exportMenu(() => ({ trace: traced.id }), "Export", "primary"),
    ];
    fill(
      element,
      title(outcome(traced), actions),
      stage,
      clip &&
        h(
          "div.edit",
          { "aria-hidden": true, title: "Your edit. Hatched parts are not in the library." },
          blocks,
        ),
      h("ol.pieces.across", { "aria-label": "Matches" }, rows),
    );
    return pick(0);
  }

  const show = ({ id }) =>
    guarded(async (signal) => {
      if (!id) {
        const text =
          "Drop, paste or choose a screenshot or a finished film. shotseek finds each source and its in and out points, even after cropping, grading or subtitles.";
        return fill(
          element,
          title(),
          empty(
            "trace",
            "Where did this come from?",
            text,
            chooseButton("Choose a file", "primary"),
          ),
        );
      }
      const traced = await api.get(`traces/${encodeURIComponent(id)}`, {}, signal);
      if (traced.matches.length > 0) return showMatches(traced);
      const text = `No footage in the library is the source of ${traced.name}. Add the folder that may hold it, and trace it again.`;
      fill(
        element,
        title(),
        empty("search", "Not found", text, chooseButton("Trace another file", "primary")),
      );
    });

  function hide() {
    keys = {};
    nextPairSignal();
    return nextSignal();
  }

  return {
    title: "Trace",
    symbol: "trace",
    element,
    show,
    hide,
    take,
    get keys() {
      return keys;
    },
  };
}
