import { keyframeUrl } from "../api.js";
import { drag, h, svg } from "../dom.js";
import { clock, count, share } from "../format.js";
import { cardGrid, keepTabStop, thumbnail } from "../parts/cards.js";
import { shotsOf } from "./frames.js";

function curve({ steps }, duration) {
  const place = (time, value) => `${(time / duration) * 1000},${38 - value * 35}`;
  const corners = steps.flatMap(({ start, end, value }) => {
    const slope = (end - start) / 8;
    return [place(start + slope, value), place(end - slope, value)];
  });
  const line = [place(0, steps[0].value), ...corners, place(duration, steps.at(-1).value)].join(
    " ",
  );
  return svg(
    "svg.curve",
    { viewBox: "0 0 1000 40", preserveAspectRatio: "none" },
    svg("polygon", { points: `0,40 ${line} 1000,40` }),
    svg("polyline", { points: line }),
  );
}

/** The shots and the curves over one axis of time, on which the viewer can scrub. */
export function createTimeline(media, seek) {
  const at = (time) => share(time / media.duration);
  const shots = shotsOf(media);
  const head = h("div.playhead");
  const marked = h("div.marked", { hidden: true });
  const lanes = h(
    "div.lanes",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": "Time",
      "aria-valuemin": 0,
      "aria-valuemax": media.duration,
      onpointerdown: (event) => drag(event, lanes, (x) => seek(x * media.duration)),
    },
    marked,
    head,
    h(
      "div.lane.shots",
      null,
      shots.map(({ start, end }) =>
        h("span", { style: { left: at(start), width: at(end - start) } }),
      ),
    ),
  );
  const names = h("div.lane-names", null, h("span.cut", null, count(shots.length, "shot")));

  function addCurves(curves) {
    for (const one of curves.filter(({ steps }) => steps.length > 0)) {
      const kind = one.tag === null ? "asked" : "tagged";
      names.append(h(`span.cut.${kind}`, { title: one.tag }, one.tag ?? "Your search"));
      lanes.append(h(`div.lane.${kind}`, null, curve(one, media.duration)));
    }
  }

  function show(time, range) {
    head.style.left = at(time);
    lanes.ariaValueNow = time.toFixed(2);
    lanes.ariaValueText = clock(time);
    marked.hidden = !range;
    if (range)
      Object.assign(marked.style, { left: at(range.start), width: at(range.end - range.start) });
  }

  return { element: h("div.timeline", null, names, lanes), addCurves, show };
}

/** Every keyframe in a row, with a gap at each cut. */
export function createFilmstrip(media, seek) {
  const element = cardGrid("Keyframes", { oneRow: true });
  element.classList.add("filmstrip");
  const frames = new Map(
    media.moments.map((moment, index) => {
      const face = h(
        "button.card-face",
        { type: "button", tabindex: -1, onclick: () => seek(moment.time) },
        thumbnail(keyframeUrl(moment.id)),
        h("span.time", null, clock(moment.time)),
      );
      const cut = index > 0 && moment.shot !== media.moments[index - 1].shot;
      return [moment, h(cut ? "li.card.after-cut" : "li.card", null, face)];
    }),
  );
  for (const frame of frames.values()) element.append(frame);
  keepTabStop(element);
  let current;

  function show(moment) {
    if (current === frames.get(moment)) return;
    current?.removeAttribute("aria-current");
    current = frames.get(moment);
    current.ariaCurrent = "true";
    element.scrollLeft = current.offsetLeft - (element.clientWidth - current.offsetWidth) / 2;
  }

  return { element, show };
}
