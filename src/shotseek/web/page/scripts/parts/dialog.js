import { h } from "../dom.js";
import { button, iconButton } from "./controls.js";

export function openDialog(title, body, actions = [], kind = "small") {
  const close = () => dialog.close();
  const dialog = h(
    `dialog.dialog.${kind}`,
    { "aria-label": title, onclose: () => dialog.remove() },
    h("div.dialog-body", null, h("h2", null, title), body),
    actions.length > 0 && h("div.dialog-actions", null, button("Cancel", close), actions),
    iconButton("close", "Close", close),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmThen(title, text, verb, action) {
  const agree = async () => {
    await action();
    dialog.close();
  };
  const dialog = openDialog(title, h("p", null, text), [button(verb, agree, { kind: "danger" })]);
}

export function askName({ title, text, label, value = "", verb, suggestions = [] }, action) {
  const input = h("input.field", { value, required: true, maxlength: 100, list: "suggestions" });
  const agree = async () => {
    input.value = input.value.trim();
    if (!input.reportValidity()) return;
    await action(input.value);
    dialog.close();
  };
  const submit = button(verb, agree, { kind: "primary" });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    submit.click();
  });
  const body = [
    h("p", null, text),
    h("label.labelled", null, label, input),
    h(
      "datalist",
      { id: "suggestions" },
      suggestions.map((name) => h("option", { value: name })),
    ),
  ];
  const dialog = openDialog(title, body, [submit]);
  input.select();
}
