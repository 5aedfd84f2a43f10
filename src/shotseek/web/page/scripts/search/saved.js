import { go } from "../address.js";
import * as api from "../api.js";
import { h } from "../dom.js";
import { iconButton, menu, menuItem } from "../parts/controls.js";
import { askName } from "../parts/dialog.js";
import { attempt, toast } from "../parts/toast.js";
import { isEmpty, queryOf, subjectOf } from "./query.js";

function save(query) {
  const question = {
    title: "Save this search",
    text: "It keeps your filters and answers, and finds new footage too each time you open it.",
    label: "Name",
    value: query.words?.slice(0, 100),
    verb: "Save",
  };
  askName(question, async (name) => {
    await api.put("searches", { name, query });
    setTimeout(() => toast(`Saved “${name}”`));
  });
}

async function open(name) {
  go("search", queryOf(await api.post("searches/open", { name })));
}

async function forget(name) {
  await api.remove("searches", { name });
  toast(`Deleted “${name}”`);
}

const row = (name) =>
  h(
    "div.menu-row",
    null,
    menuItem(name, null, () => attempt(() => open(name))),
    iconButton("trash", `Delete ${name}`, () => forget(name)),
  );

/** `current` returns the query on screen, with its answers. */
export const savedMenu = (current) =>
  menu("Saved", "bookmark", async () => {
    const names = await api.get("searches");
    const saveThis = menuItem("Save this search…", null, () => save(current()));
    return [
      ...(isEmpty(subjectOf(current())) ? [] : [saveThis]),
      h("div.menu-heading", null, "Saved searches"),
      ...(names.length
        ? names.map(row)
        : [h("p.quiet", null, "None yet. Search, then save it here.")]),
    ];
  });
