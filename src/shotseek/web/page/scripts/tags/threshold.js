import * as api from "../api.js";
import { fill, h, svg } from "../dom.js";
import { percent, share } from "../format.js";
import { button } from "../parts/controls.js";
import { figure } from "../parts/states.js";
import { attempt } from "../parts/toast.js";

const FEW_CLIPS = 20;

const rate = (value) => (value === null || value === undefined ? "–" : percent(value));

/** Each point holds for thresholds up to its own, so the line is a staircase. */
function staircase(points, measure) {
  const corners = points.flatMap((point, index) => {
    const y = 97 - point[measure] * 94;
    return [`${(points[index - 1]?.threshold ?? 0) * 100},${y}`, `${point.threshold * 100},${y}`];
  });
  return svg(`polyline.${measure}`, { points: corners.join(" ") });
}

/** A tag's held-out figures, and the slider that trades one for the other. */
export function thresholdPanel(tag, points, moved) {
  const figures = h("div.figures.held-out");
  const cursor = h("div.cursor");

  function show(threshold, { precision, recall }) {
    cursor.style.left = share(threshold);
    slider.ariaValueText = `${percent(threshold)}: precision ${rate(precision)}, recall ${rate(recall)}`;
    fill(
      figures,
      figure(rate(precision), "Precision: tagged clips that are right"),
      figure(rate(recall), "Recall: true clips that are found"),
      figure(percent(threshold), "Threshold"),
    );
  }

  function oninput() {
    const threshold = slider.valueAsNumber;
    const beyond = points.length > 0 ? { recall: 0 } : {};
    show(threshold, points.find((point) => point.threshold >= threshold) ?? beyond);
  }

  async function store(threshold) {
    const updated = await api.put("tags/threshold", { tag: tag.tag, threshold });
    if (threshold === null) {
      slider.value = updated.threshold;
      show(updated.threshold, updated);
    }
    await moved();
  }

  const slider = h("input", {
    type: "range",
    min: 0.01,
    max: 0.99,
    step: 0.01,
    value: tag.threshold,
    "aria-label": "Threshold",
    oninput,
    onchange: () => attempt(() => store(slider.valueAsNumber)),
  });
  const lines = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
    staircase(points, "recall"),
    staircase(points, "precision"),
  );
  show(tag.threshold, tag);
  const basis = points.length
    ? `The lines show both at each threshold, on clips held out from learning. ` +
      `Average precision ${rate(tag.average_precision)}.` +
      (tag.clips < FEW_CLIPS ? ` With ${tag.clips} examples, these figures are rough.` : "")
    : "There are too few answers to measure this tag. Review some clips, then learn again.";
  return h(
    "section.panel.threshold",
    { "aria-label": "Accuracy" },
    figures,
    points.length > 0 && h("div.chart", null, lines, cursor),
    slider,
    h(
      "div.row",
      null,
      h("small.grow", null, basis),
      button("Reset the threshold", () => store(null), { kind: "bare" }),
    ),
  );
}
