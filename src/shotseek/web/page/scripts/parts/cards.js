import { keyframeUrl } from "../api.js";
import { clamp, h, pressed } from "../dom.js";
import { clock, fileName, share } from "../format.js";

export const placed = ([x, y, width, height]) => ({
  left: share(x),
  top: share(y),
  width: share(width),
  height: share(height),
});

/** A picture fitted whole into its frame, with `area` outlined on it. */
export function thumbnail(source, area) {
  const image = h("img", { src: source, alt: "", loading: "lazy", draggable: "false" });
  const fitted = h("span.fitted", null, image, area && h("span.found", { style: placed(area) }));
  image.addEventListener("load", () => {
    fitted.style.setProperty("--shape", image.naturalWidth / image.naturalHeight);
    fitted.classList.add("loaded");
  });
  return h("span.thumbnail", null, fitted);
}

/** A moment in a grid. Its tools have keys, so only the card itself is a tab stop. */
export function card(moment, open, { tools = [], detail } = {}) {
  const name = fileName(moment.path);
  for (const tool of tools) tool.tabIndex = -1;
  return h(
    "li.card",
    { "data-id": moment.id },
    h(
      "button.card-face",
      { type: "button", tabindex: -1, title: moment.path, onclick: open },
      thumbnail(keyframeUrl(moment.id), moment.area),
      h(
        "span.caption",
        null,
        h("span.cut", null, name),
        h("span.time", null, detail ?? clock(moment.time)),
      ),
    ),
    tools.length > 0 && h("div.card-tools", null, tools),
  );
}

export function focusCard(grid, index) {
  grid.children[clamp(index, 0, grid.children.length - 1)]?.firstChild.focus();
}

export const focusedIndex = (grid) =>
  [...grid.children].indexOf(document.activeElement.closest(".card"));

/** Keeps exactly one card in the tab order. */
export function keepTabStop(grid) {
  const first = grid.querySelector(".card-face");
  if (first && !grid.querySelector(".card-face[tabindex='0']")) first.tabIndex = 0;
}

/** A grid of cards that the arrow keys move through. */
export function cardGrid(label, { oneRow = false } = {}) {
  const columns = () => getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = (by) => focusCard(grid, focusedIndex(grid) + by);
  const moves = {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ...(!oneRow && { ArrowUp: () => step(-columns()), ArrowDown: () => step(columns()) }),
    Home: () => focusCard(grid, 0),
    End: () => focusCard(grid, grid.children.length),
  };
  const onfocusin = ({ target }) => {
    for (const face of grid.querySelectorAll("[tabindex='0']")) face.tabIndex = -1;
    target.closest(".card").firstChild.tabIndex = 0;
  };
  const onkeydown = (event) => pressed(event, moves);
  const grid = h("ul.cards", { "aria-label": label, onfocusin, onkeydown });
  return grid;
}

/** An element that calls `more` whenever it nears the window. `recheck` asks again. */
export function endOfList(more) {
  const element = h("div.end-of-list");
  const observer = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && more(), {
    rootMargin: "600px",
  });
  const recheck = () => {
    observer.unobserve(element);
    observer.observe(element);
  };
  return { element, recheck };
}
