import { link } from "../address.js";
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count, fileName, percent } from "../format.js";
import { button, linkButton } from "../parts/controls.js";
import { empty, failure, heading } from "../parts/states.js";
import { attempt, toast, wasAborted } from "../parts/toast.js";
import { into } from "../player/frames.js";
import { createScreen } from "../player/screen.js";
import { createTimeline } from "../player/timeline.js";
import { createTransport } from "../player/transport.js";

/** Asks about the least certain clips, one after another, until `left` aborts. */
export async function review(tag, left) {
  const stage = h("div.stack");
  const tally = h("span.time", { role: "status" });
  const nextSignal = api.latestOnly();
  const answered = [];
  let queue = await api.get("tags/uncertain", { tag }, left);
  let saved = Promise.resolve();
  let playerKeys = {};
  left.addEventListener("abort", nextSignal);

  function save(clip, present) {
    const body = { tag, clip: clip.moments[0]?.id ?? clip.video, present };
    saved = saved.then(() => attempt(() => api.put("tags/answer", body)));
  }

  function answer(present) {
    if (queue.length === 0) return;
    const clip = queue.shift();
    answered.push([clip, present]);
    if (present !== null) save(clip, present);
    showNext();
  }

  function undo() {
    if (answered.length === 0) return;
    const [clip, present] = answered.pop();
    if (present !== null) save(clip, null);
    queue = [clip, ...queue.filter(({ video }) => video !== clip.video)];
    showNext();
  }

  async function learn() {
    await saved;
    await api.post("tags/learn");
    queue = await api.get("tags/uncertain", { tag }, left);
    toast("Learned again. These are now the least certain clips.");
    showNext();
  }

  async function showNext() {
    const signal = nextSignal();
    const given = answered.filter(([, present]) => present !== null).length;
    fill(tally, `${count(given, "answer")} · ${queue.length} to go`);
    undoButton.disabled = answered.length === 0;
    for (const choice of choices) choice.disabled = queue.length === 0;
    if (queue.length === 0) {
      const advice = "Learn again to use your answers, and to see what is still uncertain.";
      return fill(stage, empty("yes", "Nothing more to review", advice));
    }
    try {
      await showClip(queue[0], signal);
    } catch (error) {
      if (!wasAborted(error)) fill(stage, failure("This clip cannot be shown", error));
    }
  }

  async function showClip({ video, path, score, moments: [best] }, signal) {
    const media = await api.get(`media/${video}`, {}, signal);
    const screen = createScreen(media, into(media, best?.time ?? 0), () => {
      transport.show();
      timeline.show(screen.time());
    });
    const transport = createTransport(screen, media);
    const timeline = createTimeline(media, screen.seek);
    const { ArrowLeft: _, ArrowRight: __, ...keys } = transport.keys;
    playerKeys = keys;
    signal.addEventListener("abort", screen.close);
    const about = h("span.cut", { title: path }, fileName(path));
    const chance = h("span.pill", null, `${percent(score)} likely`);
    const deck = h("div.deck-buttons", null, transport.element, h("div.row", null, about, chance));
    fill(
      stage,
      h("div.reviewed", null, screen.element, h("div.deck", null, deck, timeline.element)),
    );
    timeline.show(screen.time());
    screen.play();
    screen.video?.addEventListener("ended", () => {
      screen.seek(into(media, best?.start ?? 0));
      screen.play();
    });
    const curves = await api.post("curves", { video }, signal);
    timeline.addCurves(curves.filter((curve) => curve.tag === tag));
  }

  const undoButton = button("Undo", undo, { symbol: "undo", kind: "bare", key: "U" });
  const learnButton = button("Learn again", learn, { symbol: "again", key: "L" });
  const choices = [
    button("Yes", () => answer(true), { symbol: "yes", kind: "good", key: "Y" }),
    button("No", () => answer(false), { symbol: "close", kind: "bad", key: "N" }),
    button("Skip", () => answer(null), { symbol: "forward", kind: "bare" }),
  ];
  const element = h(
    "div.stack.review",
    null,
    heading(
      `Is this “${tag}”?`,
      "The least certain clips come first, each at its best moment.",
      tally,
      learnButton,
      linkButton("Done", link("tags", { tag }), "yes", "plain"),
    ),
    stage,
    h("div.row.verdicts", null, undoButton, choices),
  );
  showNext();
  const keys = {
    y: () => answer(true),
    n: () => answer(false),
    ArrowRight: () => answer(null),
    u: undo,
    l: () => learnButton.click(),
  };
  return { element, keys: () => ({ ...playerKeys, ...keys }) };
}
