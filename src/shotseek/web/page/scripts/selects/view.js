import { link } from "../address.js";
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count, exactClock, fileName, length } from "../format.js";
import { refreshSelects, removeSelects, selects } from "../live.js";
import { thumbnail } from "../parts/cards.js";
import { button, iconButton, linkButton } from "../parts/controls.js";
import { confirmThen } from "../parts/dialog.js";
import { exportMenu } from "../parts/export.js";
import { empty, failure, heading } from "../parts/states.js";
import { attempt, toast, wasAborted } from "../parts/toast.js";
import { createTrimmer } from "./trimmer.js";

const ids = () => selects.value.map(({ id }) => id);

async function arrange(order) {
  await api.put("selects/order", order);
  await refreshSelects();
}

const shift = (id, step) => {
  const order = ids();
  return arrange(order.filter((other) => other !== id).toSpliced(order.indexOf(id) + step, 0, id));
};

async function discard({ id, video, start, end, note }) {
  const order = ids();
  await removeSelects([id]);
  const undo = async () => {
    const added = await api.post("selects", { video, start, end, note });
    await arrange(order.with(order.indexOf(id), added.id));
  };
  toast("Removed from selects", { undo });
}

const clear = () =>
  confirmThen(
    "Empty the bin?",
    "The selects and their in and out points will be lost.",
    "Empty it",
    () => removeSelects(ids()),
  );

export function selectsView() {
  const nextSignal = api.latestOnly();
  const list = h("ol.pieces", { "aria-label": "Selects" });
  const editor = h("div");
  const tally = h("span");
  const handles = h("input.field.clock", {
    type: "number",
    min: 0,
    max: 60,
    step: "any",
    value: 0,
  });
  const exported = () => ({ selects: true, handles: handles.valueAsNumber || 0 });
  const tools = h(
    "div.row",
    null,
    h(
      "label.inline",
      { title: "Extra seconds on each side of every clip" },
      "Handles (s)",
      handles,
    ),
    button("Empty the bin", clear, { symbol: "trash" }),
    exportMenu(exported, "Export", "primary"),
  );
  const body = h("div.split", null, list, editor);
  const none = empty(
    "selects",
    "No selects yet",
    "Press S on any result, or in the player, to collect it here. Then trim the shots, and export them as a timeline, a video or a table.",
    linkButton("Search for shots", link("search"), "search"),
  );
  const element = h("div.view.stack", null, heading("Selects", tally, tools), none, body);
  let chosen = null;
  let trimmer = null;
  let saved = Promise.resolve();

  async function choose(select) {
    const signal = nextSignal();
    chosen = select?.id ?? null;
    trimmer = null;
    drawList();
    if (!select) return fill(editor);
    const save = (change) => {
      saved = saved.then(() =>
        attempt(() => api.put(`selects/${select.id}`, change).then(refreshSelects)),
      );
    };
    try {
      trimmer = createTrimmer(select, await api.get(`media/${select.video}`, {}, signal), save);
      signal.addEventListener("abort", trimmer.close);
      fill(editor, trimmer.element);
    } catch (error) {
      if (!wasAborted(error)) fill(editor, failure("This select cannot be shown", error));
    }
  }

  function row(select, index) {
    const { id, video, path, start, end, note } = select;
    const about = [
      h("span.cut", null, fileName(path)),
      h("small.time", null, `${exactClock(start)} – ${exactClock(end)}`),
      note && h("small.cut", null, note),
    ];
    return h(
      "li",
      { "aria-current": id === chosen ? "true" : null },
      h(
        "button.piece",
        { type: "button", "data-place": id, onclick: () => choose(select) },
        thumbnail(api.keyframeUrl(`${video}@${(start + end) / 2}`)),
        h("span.grow", null, about),
      ),
      h(
        "div.piece-tools",
        null,
        iconButton("up", "Move up", () => shift(id, -1), {
          disabled: index === 0,
          "data-place": `${id} up`,
        }),
        iconButton("down", "Move down", () => shift(id, 1), {
          disabled: id === ids().at(-1),
          "data-place": `${id} down`,
        }),
      ),
      iconButton("close", "Remove", () => discard(select)),
    );
  }

  function drawList() {
    const { place } = document.activeElement.dataset;
    fill(list, selects.value.map(row));
    if (place) list.querySelector(`[data-place="${place}"]`)?.focus();
  }

  function draw() {
    const bin = selects.value;
    const seconds = bin.reduce((sum, { start, end }) => sum + end - start, 0);
    fill(
      tally,
      bin.length
        ? `${count(bin.length, "shot")} · ${length(seconds)}`
        : "Shots you collect from any search.",
    );
    none.hidden = bin.length > 0;
    tools.hidden = bin.length === 0;
    body.hidden = bin.length === 0;
    if (ids().includes(chosen)) drawList();
    else choose(bin[0]);
  }

  function hide() {
    nextSignal();
    chosen = null;
  }

  const step = (by) => () => {
    const next = selects.value[ids().indexOf(chosen) + by];
    if (next) choose(next);
  };

  selects.follow(() => element.isConnected && draw());
  return {
    title: "Selects",
    symbol: "selects",
    element,
    show: () => {
      draw();
      return refreshSelects();
    },
    hide,
    get keys() {
      return { ...trimmer?.keys, ArrowUp: step(-1), ArrowDown: step(1) };
    },
  };
}
