import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { thumbnail } from "../parts/cards.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/toast.js";

/** The yeses and noes given to one subject, and the tray that shows them. */
export function createJudgements(changed) {
  const element = h("div.judged", { role: "group", "aria-label": "Your answers" });
  let subject;
  let verdicts = new Map();
  let steps = [];
  // Saving never holds up the new order, but saves must reach the server in turn.
  let saved = Promise.resolve();

  async function load(next, signal) {
    steps = [];
    draw();
    await saved;
    const stored = await api.get("judgements", next, signal);
    subject = next;
    verdicts = new Map(stored.map(({ hit, yes }) => [hit, yes]));
    steps = stored.map(({ hit }) => ({ [hit]: null }));
    draw();
  }

  /** `changes` maps hits to true, false, or null for no answer. */
  function apply(changes) {
    for (const [hit, yes] of Object.entries(changes)) {
      if (yes === null) verdicts.delete(hit);
      else verdicts.set(hit, yes);
    }
    changed();
    const body = { subject, changes };
    saved = saved.then(() => attempt(() => api.put("judgements", body)));
    draw();
  }

  function change(hits, yes) {
    steps.push(Object.fromEntries(hits.map((hit) => [hit, verdicts.get(hit) ?? null])));
    apply(Object.fromEntries(hits.map((hit) => [hit, yes])));
  }

  const undo = () => steps.length > 0 && apply(steps.pop());
  const judged = (wanted) => [...verdicts.keys()].filter((hit) => verdicts.get(hit) === wanted);

  function chip([hit, yes]) {
    const label = `Take back this ${yes ? "yes" : "no"}`;
    return h(
      yes ? "button.answer.yes" : "button.answer.no",
      { type: "button", "aria-label": label, title: label, onclick: () => change([hit], null) },
      thumbnail(api.keyframeUrl(hit)),
      icon(yes ? "yes" : "close"),
    );
  }

  const undoButton = button("Undo", undo, { symbol: "undo", kind: "bare", key: "U" });
  const clearButton = button("Clear", () => change([...verdicts.keys()], null), { kind: "bare" });
  const tally = h("span.time");
  const chips = h("div.answers");
  fill(element, tally, chips, undoButton, clearButton);

  function draw() {
    element.hidden = steps.length === 0;
    clearButton.disabled = verdicts.size === 0;
    fill(tally, `${judged(true).length} yes, ${judged(false).length} no`);
    fill(chips, [...verdicts].reverse().map(chip));
  }

  draw();
  return {
    element,
    load,
    undo,
    /** The same answer twice takes it back. */
    judge: (hit, yes) => change([hit], verdicts.get(hit) === yes ? null : yes),
    verdict: (hit) => verdicts.get(hit),
    lists: () => ({ yes: judged(true), no: judged(false) }),
  };
}
