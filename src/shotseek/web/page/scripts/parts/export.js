import * as api from "../api.js";
import { h } from "../dom.js";
import { menu, menuItem } from "./controls.js";
import { openDialog } from "./dialog.js";
import { attempt, toast } from "./toast.js";

const FORMATS = {
  Tables: { csv: "Comma-separated", xlsx: "Excel workbook", json: "JSON" },
  Timelines: { otio: "OpenTimelineIO", xml: "Premiere and Resolve", edl: "CMX 3600 edit list" },
  "To watch": { mp4: "Video with sound", html: "Contact sheet" },
};

/** `subject` returns what to export, in the terms of POST /api/exports. */
export function exportMenu(subject, label = "Export", kind = "plain") {
  const save = async (format, opener) => {
    opener.ariaBusy = "true";
    await attempt(async () => deliver(await api.post("exports", { ...subject(), format })));
    opener.ariaBusy = null;
  };
  const items = (opener) =>
    Object.entries(FORMATS).flatMap(([group, formats]) => [
      h("div.menu-heading", null, group),
      ...Object.entries(formats).map(([format, name]) =>
        menuItem(name, `.${format}`, () => save(format, opener)),
      ),
    ]);
  return menu(label, "download", items, kind);
}

function deliver({ id, name, notes }) {
  h("a", { href: `api/exports/${id}`, download: name }).click();
  if (notes.length === 0) toast(`Saved ${name} to your downloads`);
  else
    openDialog(
      `Saved ${name} to your downloads`,
      h(
        "ul.notes",
        null,
        notes.map((note) => h("li", null, note)),
      ),
    );
}
