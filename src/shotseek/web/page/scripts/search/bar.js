import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { status } from "../live.js";
import { thumbnail } from "../parts/cards.js";
import { chooseFile, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/toast.js";
import { drawBox } from "./box.js";
import { exampleOf, exampleUrl, filtersOf, readArea, writeArea } from "./query.js";

/** The box that takes words and a picture. `search` is called with each new query. */
export function createBar(search, toResults) {
  let query = {};
  const words = () => input.value.trim();

  async function take(file) {
    const { id } = await api.upload("pictures", file, status.value.limits.picture);
    search({ ...filtersOf(query), picture: id });
  }

  const redraw = () =>
    drawBox(exampleUrl(query), readArea(query.area), (area) =>
      search({ ...query, words: words(), area: writeArea(area) }),
    );

  const chip = () => [
    h(
      "button.example-picture",
      { type: "button", title: "Draw a box on this picture", onclick: redraw },
      thumbnail(exampleUrl(query), readArea(query.area)),
      h("span", null, query.area ? "Change the box" : "Draw a box"),
    ),
    iconButton("close", "Remove the picture", () =>
      search({ ...filtersOf(query), words: words() }),
    ),
  ];

  const input = h("input", {
    type: "search",
    "aria-label": "Search",
    maxlength: 1000,
    autocomplete: "off",
    spellcheck: "false",
    onkeydown: (event) => {
      if (event.key !== "ArrowDown" && event.key !== "Escape") return;
      event.preventDefault();
      input.blur();
      toResults();
    },
  });
  const example = h("div.example");
  const onsubmit = (event) => {
    event.preventDefault();
    search({ ...exampleOf(query), ...filtersOf(query), words: words() });
  };
  const choose = () => chooseFile("image/*,.heic", (file) => attempt(() => take(file)));
  const element = h(
    "form.search-box",
    { role: "search", onsubmit },
    icon("search"),
    example,
    input,
    iconButton("picture", "Search with a picture", choose),
  );

  function show(next) {
    query = next;
    input.value = query.words ?? "";
    input.placeholder = exampleUrl(query)
      ? "Add words to narrow it down"
      : "Describe a shot, or drop or paste a picture";
    fill(example, exampleUrl(query) && chip());
  }

  return { element, show, take, focus: () => input.select() };
}
