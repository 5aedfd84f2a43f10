import { h } from "../dom.js";

let shown;

export function toast(message, { undo, problem } = {}) {
  shown?.remove();
  const revert = () => {
    element.remove();
    attempt(undo);
  };
  const element = h(
    problem ? "div.toast.problem" : "div.toast",
    { role: problem ? "alert" : "status", popover: "manual" },
    h("span", null, message),
    undo && h("button", { type: "button", onclick: revert }, "Undo"),
  );
  // Everything outside an open dialog is inert, its buttons included.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  element.showPopover();
  shown = element;
  setTimeout(() => element.remove(), problem ? 10000 : 4500);
}

export const wasAborted = (error) => error.name === "AbortError";

/** Runs an action, and tells the viewer if it fails. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!wasAborted(error)) toast(error.message, { problem: true });
  }
}
