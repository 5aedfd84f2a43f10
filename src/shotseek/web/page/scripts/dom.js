// Elements are only ever built here, from nodes and strings, so names and tags stay text.

const present = (child) => child !== null && child !== undefined && child !== false && child !== "";

function dress(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** h("a.button.primary", { href }, "Open"): a tag with classes, its attributes, its children. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return dress(element, classes, attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Number.POSITIVE_INFINITY).filter(present));
  return element;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Calls `move` with the pointer's place in `surface`, as fractions, until the pointer lifts. */
export function drag(start, surface, move, finish) {
  const bounds = surface.getBoundingClientRect();
  const follow = (event) =>
    move(
      clamp((event.clientX - bounds.left) / bounds.width, 0, 1),
      clamp((event.clientY - bounds.top) / bounds.height, 0, 1),
    );
  const lifted = new AbortController();
  const end = () => {
    lifted.abort();
    finish?.();
  };
  surface.setPointerCapture(start.pointerId);
  surface.addEventListener("pointermove", follow, { signal: lifted.signal });
  surface.addEventListener("lostpointercapture", end, { signal: lifted.signal });
  follow(start);
}

/** Runs the action that `bindings` holds for this key, unless the key belongs to a field. */
export function pressed(event, bindings) {
  const { target } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const typing = target.matches("input:not([type=checkbox], [type=range]), select, textarea");
  const activating = (key === " " || key === "Enter") && target.matches("button, a, input");
  const sliding = key.startsWith("Arrow") && target.matches("[type=range]");
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (event.defaultPrevented || typing || activating || sliding || modified) return;
  if (!Object.hasOwn(bindings, key)) return;
  event.preventDefault();
  bindings[key](event);
}
