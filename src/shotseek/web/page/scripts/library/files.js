import { watch } from "../address.js";
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { clock, fileName, folderOf, number } from "../format.js";
import { endOfList } from "../parts/cards.js";
import { segments } from "../parts/controls.js";
import { table } from "../parts/states.js";
import { attempt } from "../parts/toast.js";

const PAGE = 100;
const STATES = {
  ready: ["Ready", "good"],
  partial: ["Partial", "warn"],
  offline: ["Offline", "plain"],
  skipped: ["Skipped", "plain"],
  failed: ["Failed", "bad"],
};

function cells({ path, state, reason, duration, width, height, shots, moments, id }) {
  const [label, tone] = STATES[state];
  const name = moments
    ? h("button.file-name", { type: "button", onclick: () => watch(id, 0) }, fileName(path))
    : h("span.file-name", null, fileName(path));
  return [
    [name, h("small.cut", { title: path }, folderOf(path)), reason && h("p.reason", null, reason)],
    h(`span.pill.${tone}`, null, label),
    duration ? clock(duration) : "–",
    width ? `${width} × ${height}` : "–",
    moments ? number(shots) : "–",
  ];
}

/** Every file that indexing has met, with those that need attention first. */
export function createFiles() {
  const nextSignal = api.latestOnly();
  const states = h("div");
  const list = h("div.files");
  const end = endOfList(() => more && attempt(() => load(limit + PAGE)));
  const name = h("input.field", {
    type: "search",
    placeholder: "Find a file",
    "aria-label": "Find a file",
    oninput: () => attempt(() => load(PAGE)),
  });
  let state = "all";
  let limit = PAGE;
  let more = false;
  const drawn = {};

  function choose(chosen) {
    state = chosen;
    attempt(() => load(PAGE));
  }

  // Redrawing takes the focus away, so it waits for a change.
  function redraw(part, value, draw) {
    if (drawn[part] !== JSON.stringify(value)) draw();
    drawn[part] = JSON.stringify(value);
  }

  async function load(wanted = limit) {
    limit = wanted;
    const asked = { name: name.value, limit, ...(state === "all" ? {} : { state }) };
    const { files, total, counts } = await api.get("files", asked, nextSignal());
    more = files.length < total;
    const labels = Object.entries(STATES)
      .filter(([key]) => counts[key] || key === state)
      .map(([key, [label]]) => [key, `${label} ${number(counts[key] ?? 0)}`]);
    const choices = { all: "All", ...Object.fromEntries(labels) };
    redraw("states", choices, () => fill(states, segments("State", choices, state, choose)));
    const columns = ["File", "State", "Length", "Size", "Shots"];
    const none = h(
      "p.panel.quiet",
      null,
      name.value ? "No file has that in its name." : "No files yet.",
    );
    redraw("files", [files, name.value], () =>
      fill(list, files.length ? table("Files", columns, files.map(cells)) : none),
    );
    end.recheck();
  }

  const top = h("div.row", null, h("h2.grow", null, "Files"), states, name);
  return { element: h("section.stack", null, top, list, end.element), load };
}
