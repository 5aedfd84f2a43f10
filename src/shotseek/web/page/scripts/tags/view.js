import { go, link } from "../address.js";
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count, percent } from "../format.js";
import { button, chooseFile, iconButton, linkButton } from "../parts/controls.js";
import { confirmThen } from "../parts/dialog.js";
import { exportMenu } from "../parts/export.js";
import { empty, failure, heading, loading, notice } from "../parts/states.js";
import { attempt, toast, wasAborted } from "../parts/toast.js";
import { taggedClips } from "./clips.js";
import { review } from "./review.js";
import { loadTable } from "./table.js";
import { thresholdPanel } from "./threshold.js";

function entry({ tag, clips, average_precision: quality, new_answers: fresh }, chosen) {
  return h(
    "a",
    { href: link("tags", { tag }), "aria-current": tag === chosen ? "true" : null },
    h("span.grow", null, h("span.cut", null, tag), h("small", null, count(clips, "example"))),
    fresh > 0 && h("span.pill.warn", null, `${fresh} new`),
    quality !== null && h("span.time", { title: "Held-out average precision" }, percent(quality)),
  );
}

function deleteTag({ tag, clips, negatives }) {
  const loss = `Its ${count(clips + negatives, "answer")} will be deleted with it. This cannot be undone.`;
  confirmThen(`Delete “${tag}”?`, loss, "Delete the tag", async () => {
    await api.remove("tags", { tag });
    go("tags", { deleted: tag });
  });
}

async function detail(chosen, signal) {
  const { tag, clips, negatives, threshold, note, new_answers: fresh } = chosen;
  const learned = threshold !== null;
  const points = learned && (await api.get("tags/points", { tag }, signal));
  const tagged = taggedClips(tag);
  attempt(tagged.load);
  return h(
    "div.stack",
    null,
    h(
      "div.heading",
      null,
      h(
        "div",
        null,
        h("h2", null, tag),
        h("small", null, `Answers: ${clips} yes, ${negatives} no, counted in whole clips`),
      ),
      h(
        "div.row",
        null,
        learned && linkButton("Review uncertain clips", link("tags", { tag, review: 1 }), "play"),
        iconButton("trash", "Delete this tag", () => deleteTag(chosen)),
      ),
    ),
    note && notice("alert", note),
    fresh > 0 &&
      notice("again", `${count(fresh, "answer")} not yet learned from. Learn again to use them.`),
    learned && thresholdPanel(chosen, points, tagged.load),
    tagged.element,
  );
}

export function tagsView() {
  const element = h("div.view.stack");
  const nextSignal = api.latestOnly();
  let parameters = {};
  let reviewing = null;

  const take = (file) => loadTable(file, () => show(parameters));
  const choose = () =>
    chooseFile(".csv,.tsv,.txt,.xlsx,.json", (file) => attempt(() => take(file)));
  const loadButton = (kind) => button("Load a label table", choose, { symbol: "table", kind });
  const title = (...actions) =>
    heading("Tags", "Label a few clips, and shotseek tags the rest.", ...actions);

  async function learn() {
    const learned = await api.post("tags/learn");
    toast(`Learned ${count(learned.filter((one) => one.threshold !== null).length, "tag")}`);
    await show(parameters);
  }

  const firstTag = () =>
    empty(
      "tag",
      "No tags yet",
      "Load a CSV or Excel table with a file name and its tags on each row. Or search, answer yes to a few shots, and choose “Make a tag”.",
      loadButton("primary"),
      linkButton("Start from a search", link("search"), "search", "plain"),
    );

  async function overview(signal) {
    const tags = await api.get("tags", {}, signal);
    if (tags.length === 0) return fill(element, title(), firstTag());
    const chosen = tags.find(({ tag }) => tag === parameters.tag) ?? tags[0];
    const shown = await detail(chosen, signal);
    const inList = document.activeElement.closest(".tag-list");
    const list = h(
      "nav.tag-list",
      { "aria-label": "Tags" },
      tags.map((one) => entry(one, chosen.tag)),
    );
    const actions = [
      loadButton(),
      button("Learn again", learn, { symbol: "again" }),
      exportMenu(() => ({ tags: true }), "Export all"),
    ];
    fill(element, title(actions), h("div.tags", null, list, shown));
    if (inList) list.querySelector("[aria-current]").focus();
  }

  async function show(next) {
    const signal = nextSignal();
    parameters = next;
    if (reviewing || next.review || !element.firstChild) fill(element, title(), loading("Loading"));
    reviewing = null;
    try {
      if (!next.review) return await overview(signal);
      reviewing = await review(next.tag, signal);
      fill(element, reviewing.element);
    } catch (error) {
      if (wasAborted(error)) return;
      fill(
        element,
        title(),
        failure("The tags cannot be shown", error, () => show(next)),
      );
    }
  }

  return {
    title: "Tags",
    symbol: "tag",
    element,
    show,
    take,
    hide: nextSignal,
    get keys() {
      return reviewing?.keys();
    },
  };
}
