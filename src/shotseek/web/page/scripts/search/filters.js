import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { status } from "../live.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { attempt } from "../parts/toast.js";
import { NARROWING } from "./query.js";

const RESOLUTIONS = [
  ["", "Any"],
  ["720", "720p or more"],
  ["1080", "1080p or more"],
  ["2160", "4K or more"],
];

function offer(select, choices, chosen = "") {
  const known = choices.some(([value]) => value === chosen);
  const all = known ? choices : [...choices, [chosen, chosen]];
  fill(
    select,
    all.map(([value, label]) => h("option", { value }, label)),
  );
  select.value = chosen;
  return select;
}

/** `search` is called with the query as the filters change it. */
export function createFilters(search) {
  let query = {};
  const chooser = (name, label) =>
    h("select.field", {
      "aria-label": label,
      onchange: ({ target }) => search({ ...query, [name]: target.value }),
    });
  const folder = chooser("folder", "Folder");
  const tag = chooser("tag", "Tag");
  const perVideo = h("input", {
    type: "checkbox",
    onchange: () => search({ ...query, per_video: perVideo.checked && "true" }),
  });
  const more = button("More filters", narrow, { symbol: "filters" });
  const choices = { folders: [], tags: [] };

  function draw() {
    const folders = choices.folders.map(({ path, name }) => [path, name]);
    offer(folder, [["", "All folders"], ...folders], query.folder);
    offer(tag, [["", "Any tag"], ...choices.tags.map((name) => [name, name])], query.tag);
    perVideo.checked = Boolean(query.per_video);
    const active = NARROWING.filter((name) => query[name]).length;
    more.lastChild.textContent = active ? `More filters (${active})` : "More filters";
  }

  function narrow() {
    const field = (label, name, attributes) =>
      h(
        "label.labelled",
        null,
        label,
        h("input.field", { name, value: query[name], ...attributes }),
      );
    const seconds = { type: "number", min: 0, step: "any" };
    const resolution = h("select.field", { name: "min_resolution" });
    const form = h(
      "form.pairs",
      null,
      field("Recorded from", "since", { type: "date" }),
      field("Recorded until", "until", { type: "date" }),
      field("Shortest, in seconds", "min_duration", seconds),
      field("Longest, in seconds", "max_duration", seconds),
      h("label.labelled", null, "Resolution", offer(resolution, RESOLUTIONS, query.min_resolution)),
    );
    const finish = (values) => {
      dialog.close();
      search({ ...query, ...values });
    };
    const clear = () => finish(Object.fromEntries(NARROWING.map((name) => [name, ""])));
    const apply = () => form.reportValidity() && finish(Object.fromEntries(new FormData(form)));
    const hint = h("small", null, "A date leaves out the videos that do not state theirs.");
    const dialog = openDialog("Filter the videos", h("div.stack", null, form, hint), [
      button("Clear", clear),
      button("Apply", apply, { kind: "primary" }),
    ]);
  }

  const refresh = () =>
    attempt(async () => {
      const fresh = await api.get("filters");
      if (JSON.stringify(fresh) === JSON.stringify(choices)) return;
      Object.assign(choices, fresh);
      draw();
    });
  status.follow(({ indexing }, before) => {
    if (before && indexing.state !== before.indexing.state) refresh();
  });

  function show(next) {
    query = next;
    draw();
    refresh();
  }

  const single = h("label.inline", null, perVideo, "One per video");
  return { element: h("div.row.filters", null, folder, tag, more, single), show };
}
