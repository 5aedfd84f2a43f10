// Shows how a label table was understood, and applies it only when told to.

import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count, number } from "../format.js";
import { status } from "../live.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { failure, figure, loading, table } from "../parts/states.js";
import { wasAborted } from "../parts/toast.js";

const SHOWN_PROBLEMS = 50;
const ROLES = { path_column: "File names", tag_column: "Tags", group_column: "Site or group" };

const list = (lines) =>
  h(
    "ul.notes",
    null,
    lines.map((line) => h("li", null, line)),
  );

function understood({ layout, rows, clips, groups, tags, problems, notes }) {
  const counts = tags.map(({ tag, yes, no }) => [tag, number(yes), number(no)]);
  return [
    h(
      "div.figures",
      null,
      figure(number(rows), "rows"),
      figure(number(clips), "clips matched"),
      figure(number(tags.length), "tags"),
      groups > 0 && figure(number(groups), "groups"),
    ),
    h("p", null, `Read as: ${layout}.`),
    notes.length > 0 && list(notes),
    table("Tags in the table", ["Tag", "Clips with it", "Clips without it"], counts),
    problems.length > 0 &&
      h(
        "details.problems",
        { open: problems.length <= 5 },
        h("summary", null, `${count(problems.length, "row")} will be left out`),
        list(problems.slice(0, SHOWN_PROBLEMS)),
      ),
  ];
}

export async function loadTable(file, applied) {
  const { id } = await api.upload("tables", file, status.value.limits.table);
  const options = { table: id };
  const nextSignal = api.latestOnly();
  const report = h("div.stack.report", null, loading("Reading the table"));
  const columns = h("datalist", { id: "columns" });

  async function preview(changes) {
    Object.assign(options, changes);
    submit.disabled = true;
    try {
      const read = await api.post("tags/preview", options, nextSignal());
      fill(report, understood(read));
      fill(
        columns,
        read.columns.map((value) => h("option", { value })),
      );
      submit.disabled = read.clips === 0;
    } catch (error) {
      if (!wasAborted(error)) fill(report, failure("The table was not understood", error));
    }
  }

  async function apply() {
    await api.post("tags/labels", options);
    await api.post("tags/learn");
    dialog.close();
    await applied();
  }

  const roles = Object.entries(ROLES).map(([role, label]) => {
    const onchange = ({ target }) => preview({ [role]: target.value.trim() || null });
    const input = h("input.field", { list: "columns", placeholder: "Automatic", onchange });
    return h("label.labelled", null, `${label} column`, input);
  });
  const partial = h("input", {
    type: "checkbox",
    onchange: () => preview({ partial: partial.checked }),
  });
  const submit = button("Apply and learn", apply, { kind: "primary", disabled: true });
  const body = [
    h("p", null, "Check that it was read as you meant. Nothing is stored until you apply it."),
    report,
    h("div.pairs.roles", null, roles, columns),
    h("label.inline", null, partial, "A clip may have tags that its row does not name"),
  ];
  const dialog = openDialog(file.name, body, [submit], "wide");
  await preview();
}
