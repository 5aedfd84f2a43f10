import { h } from "../dom.js";
import { icon } from "./icons.js";
import { attempt } from "./toast.js";

/** A click handler that marks its button busy while the action runs, and reports failure. */
export function working(action) {
  return async (event) => {
    const target = event.currentTarget;
    if (target.ariaBusy) return;
    target.ariaBusy = "true";
    await attempt(() => action(event));
    target.ariaBusy = null;
  };
}

export function button(label, action, { symbol, kind = "plain", key, ...attributes } = {}) {
  return h(
    `button.button.${kind}`,
    { type: "button", onclick: action && working(action), "aria-keyshortcuts": key, ...attributes },
    symbol && icon(symbol),
    h("span", null, label),
    key && h("kbd", { "aria-hidden": true }, key),
  );
}

export function iconButton(symbol, label, action, { key, ...attributes } = {}) {
  const title = key ? `${label} (${key})` : label;
  return h(
    "button.icon-button",
    { type: "button", "aria-label": label, title, onclick: working(action), ...attributes },
    icon(symbol),
  );
}

export const linkButton = (label, href, symbol, kind = "primary") =>
  h(`a.button.${kind}`, { href }, icon(symbol), label);

export function chooseFile(accept, chosen) {
  const input = h("input", { type: "file", accept, onchange: () => chosen(input.files[0]) });
  input.click();
}

/** A button that opens a list; `items` is called at each opening, and may be async. */
export function menu(label, symbol, items, kind = "plain") {
  const list = h("div.menu", { popover: "auto", role: "group", "aria-label": label });
  list.addEventListener("click", () => list.hidePopover());
  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    event.stopPropagation();
    if (!step) return;
    event.preventDefault();
    const choices = [...list.querySelectorAll(".menu-item")];
    choices.at((choices.indexOf(document.activeElement) + step) % choices.length)?.focus();
  });
  const open = async () => {
    list.replaceChildren(...(await items(opener)));
    list.showPopover();
    const { right, bottom } = opener.getBoundingClientRect();
    list.style.left = `${Math.max(8, right - list.offsetWidth)}px`;
    list.style.top = `${Math.max(8, Math.min(bottom + 6, innerHeight - list.offsetHeight - 8))}px`;
    list.querySelector(".menu-item")?.focus();
  };
  const opener = button(label, open, { symbol, kind, "aria-haspopup": true });
  return h("span.menu-holder", null, opener, list);
}

export const menuItem = (label, detail, onclick) =>
  h(
    "button.menu-item",
    { type: "button", onclick },
    h("span.cut", null, label),
    detail && h("small", null, detail),
  );

/** A row of buttons of which one is pressed. `choices` maps values to labels. */
export function segments(label, choices, chosen, choose) {
  const press = (value) => (event) => {
    for (const other of group.children) other.ariaPressed = other === event.currentTarget;
    choose(value);
  };
  const group = h(
    "div.segments",
    { role: "group", "aria-label": label },
    Object.entries(choices).map(([value, text]) =>
      h(
        "button",
        { type: "button", "aria-pressed": value === chosen, onclick: press(value) },
        text,
      ),
    ),
  );
  return group;
}
