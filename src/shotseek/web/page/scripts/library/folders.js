import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { refreshStatus } from "../live.js";
import { button, iconButton } from "../parts/controls.js";
import { confirmThen, openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { notice } from "../parts/states.js";
import { wasAborted } from "../parts/toast.js";

/** A browser never tells a page where a folder is, so the server lists them instead. */
export function addFolder() {
  const nextSignal = api.latestOnly();
  const list = h("ul.folder-list", { "aria-label": "Folders" });
  const found = h("small", { role: "status" });
  const photos = h("input", { type: "checkbox" });
  const path = h("input.field.grow", {
    "aria-label": "Folder",
    spellcheck: "false",
    onkeydown: (event) => event.key === "Enter" && open(path.value),
  });
  let parent;

  const row = ({ name, path: inside }) =>
    h(
      "li",
      null,
      h(
        "button",
        { type: "button", onclick: () => open(inside) },
        icon("folder"),
        h("span.cut", null, name),
      ),
    );

  async function open(folder) {
    const typed = path.value;
    try {
      const listing = await api.get("disk", { folder }, nextSignal());
      const inList = list.contains(document.activeElement);
      if (path.value === typed) path.value = listing.path;
      parent = listing.parent;
      fill(list, listing.folders.map(row));
      fill(
        found,
        `${count(listing.videos, "video")} and ${count(listing.folders.length, "folder")} here. Folders inside are read too.`,
      );
      if (inList) (list.querySelector("button") ?? submit).focus();
    } catch (error) {
      if (!wasAborted(error)) fill(list, h("li", null, notice("alert", error.message)));
    }
  }

  async function add() {
    await api.post("folders", { path: path.value, photos: photos.checked });
    dialog.close();
    await refreshStatus();
  }

  const submit = button("Add this folder", add, { kind: "primary" });
  const body = [
    h(
      "div.row",
      null,
      iconButton("up", "Go up one folder", () => open(parent)),
      path,
    ),
    list,
    found,
    h("label.inline", null, photos, "Include photos"),
  ];
  const dialog = openDialog("Add a folder", body, [submit]);
  path.focus();
  open("");
}

export function forgetFolder(path) {
  const loss = `The videos in ${path} will no longer be found by a search. The files are not touched, and your labels are kept.`;
  confirmThen("Remove this folder from the library?", loss, "Remove", async () => {
    await api.remove("folders", { path });
    await refreshStatus();
  });
}
