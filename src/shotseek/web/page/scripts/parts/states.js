import { h } from "../dom.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

export const empty = (symbol, title, text, ...actions) =>
  h(
    "div.state",
    null,
    h("div.state-symbol", null, icon(symbol)),
    h("h2", null, title),
    h("p", null, text),
    h("div.row", null, actions),
  );

export const loading = (title, text) =>
  h(
    "div.state.loading",
    { role: "status" },
    h("div.spinner"),
    h("h2", null, title),
    text && h("p", null, text),
  );

export function failure(title, error, retry) {
  const again = retry && button("Try again", retry, { symbol: "again" });
  const element = empty("alert", title, error.message, again);
  element.classList.add("failed");
  element.role = "alert";
  return element;
}

export const notice = (symbol, text, ...actions) =>
  h("div.notice", { role: "status" }, icon(symbol), h("p", null, text), actions);

export const heading = (title, text, ...actions) =>
  h(
    "header.heading",
    null,
    h("div", null, h("h1", null, title), h("p.quiet", null, text)),
    h("div.row", null, actions),
  );

export const figure = (value, label) =>
  h("div.figure", null, h("strong", null, value), h("span", null, label));

export const table = (label, columns, rows) =>
  h(
    "div.table",
    { role: "region", "aria-label": label, tabindex: 0 },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          columns.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h("tbody", null, rows.map(tableRow)),
    ),
  );

export const tableRow = (cells) =>
  h(
    "tr",
    null,
    cells.map((cell) => h("td", null, cell)),
  );
