import { h } from "../dom.js";
import { openDialog } from "./dialog.js";

const SHORTCUTS = {
  Anywhere: [
    ["/", "Go to the search box"],
    ["1 – 5", "Switch view"],
    ["?", "Show these keys"],
    ["Esc", "Close"],
  ],
  Results: [
    ["← ↑ → ↓", "Move"],
    ["Enter", "Watch"],
    ["Y N", "Yes, no"],
    ["U", "Undo"],
    ["M", "More like this"],
    ["B", "Draw a box"],
    ["S", "Add to selects"],
  ],
  Player: [
    ["Space", "Play or pause"],
    ["← →", "One second"],
    [", .", "One frame"],
    ["↑ ↓", "Previous or next shot"],
    ["F B", "Search with this frame, or a box on it"],
    ["I O", "Mark in, mark out"],
    ["S", "Add to selects"],
  ],
  "Reviewing a tag": [
    ["Y N", "Yes, no"],
    ["→", "Skip"],
    ["U", "Undo"],
    ["L", "Learn again"],
  ],
};

const key = (name) => (name === "–" ? name : h("kbd", null, name));

const entry = ([keys, meaning]) =>
  h("div", null, h("dt", null, meaning), h("dd", null, keys.split(" ").map(key)));

export function showShortcuts() {
  const groups = Object.entries(SHORTCUTS).map(([name, entries]) =>
    h("section", null, h("h3", null, name), h("dl", null, entries.map(entry))),
  );
  openDialog("Keyboard", h("div.shortcuts", null, groups), [], "wide");
}
