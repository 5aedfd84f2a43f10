import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { length, number, percent } from "../format.js";
import { refreshStatus, status } from "../live.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, figure, heading, notice } from "../parts/states.js";
import { attempt } from "../parts/toast.js";
import { createFiles } from "./files.js";
import { addFolder, forgetFolder } from "./folders.js";

const FILES_EVERY_MS = 2500;
const STAGES = {
  looking: "Looking for videos",
  model: "Preparing the model, once only",
  indexing: "Indexing",
  fitting: "Learning this footage’s colours and textures",
};

function describe({ state, progress }) {
  if (state === "idle") return ["Up to date", "Check again after you add or move files."];
  if (state === "failed") return ["Indexing stopped", "What was indexed so far can be searched."];
  if (state === "paused") return ["Paused", "What is indexed so far can be searched."];
  if (!progress) return ["Starting", "Looking for videos."];
  const { stage, fraction, files_done: done, files_total: total, seconds_left: left } = progress;
  const parts = [
    fraction > 0 && percent(fraction),
    total > 0 && `${number(done)} of ${number(total)} files`,
    left !== null && `about ${length(Math.ceil(left))} left`,
  ];
  return [STAGES[stage], parts.filter(Boolean).join(" · ")];
}

async function order(command) {
  await api.post(`indexing/${command}`);
  await refreshStatus();
}

const folderRow = (path) =>
  h(
    "li",
    null,
    icon("folder"),
    h("span.cut.grow", { title: path }, path),
    iconButton("trash", `Remove ${path}`, () => forgetFolder(path)),
  );

export function libraryView() {
  const files = createFiles();
  const figures = h("div.figures");
  const words = h("div.grow");
  const bar = h("progress", { "aria-label": "Indexing" });
  const problem = h("div");
  const folders = h("ul.folders");
  const running = () => status.value.indexing.state === "running";
  const toggle = button("Pause", () => order(running() ? "pause" : "resume"), { symbol: "pause" });
  const add = () => button("Add a folder", addFolder, { symbol: "add", kind: "primary" });
  const filled = h(
    "div.stack",
    null,
    h(
      "div.overview",
      null,
      h("section.panel.stack", null, h("div.row", null, words, toggle), bar, problem, figures),
      h("section.panel", null, h("h2", null, "Folders"), folders),
    ),
    files.element,
  );
  const first = empty(
    "folder",
    "The library is empty",
    "Add a folder of videos. shotseek reads them where they lie and changes nothing.",
    add(),
  );
  const addMore = add();
  const element = h(
    "div.view.stack",
    null,
    heading("Library", "What is indexed, and what was left out.", addMore),
    first,
    filled,
  );
  let listAfter = 0;

  // Listing looks at every file on disk, so a large library is listed less often.
  async function listFiles() {
    const began = performance.now();
    listAfter = Number.POSITIVE_INFINITY;
    await attempt(files.load);
    listAfter = began + Math.max(FILES_EVERY_MS, 10 * (performance.now() - began));
  }

  function draw(before) {
    const { summary, indexing, folders: paths } = status.value;
    const blank = paths.length === 0 && summary.videos === 0 && indexing.state === "idle";
    first.hidden = !blank;
    filled.hidden = blank;
    addMore.hidden = blank;
    const [title, detail] = describe(indexing);
    fill(words, h("h2", null, title), h("p.quiet", null, detail));
    bar.hidden = !running() && indexing.state !== "paused";
    bar.value = indexing.progress?.fraction ?? 0;
    fill(problem, indexing.problem && notice("alert", indexing.problem));
    fill(
      figures,
      figure(number(summary.videos), "videos"),
      figure(length(summary.duration), "of footage"),
      figure(number(summary.shots), "shots"),
      figure(number(summary.moments), "moments"),
    );
    const changed = indexing.state !== before?.indexing.state;
    if (changed) {
      const label = {
        idle: "Check again",
        running: "Pause",
        paused: "Resume",
        failed: "Try again",
      };
      const symbol = { running: "pause", paused: "play" }[indexing.state] ?? "again";
      fill(toggle, icon(symbol), label[indexing.state]);
    }
    if (String(paths) !== String(before?.folders)) fill(folders, paths.map(folderRow));
    if (changed || !running() || performance.now() > listAfter) listFiles();
  }

  status.follow((_, before) => element.isConnected && draw(before));
  return { title: "Library", symbol: "folder", element, show: () => draw() };
}
