import * as address from "./address.js";
import { pressed } from "./dom.js";
import { libraryView } from "./library/view.js";
import { refreshSelects, refreshStatus, status } from "./live.js";
import { showShortcuts } from "./parts/shortcuts.js";
import { attempt } from "./parts/toast.js";
import { showPlayer } from "./player/view.js";
import { searchView } from "./search/view.js";
import { selectsView } from "./selects/view.js";
import { createShell } from "./shell.js";
import { tagsView } from "./tags/view.js";
import { traceView } from "./trace/view.js";

// A view is { title, symbol, element, show(parameters) }, and may add hide(), keys and take(file).
const views = {
  search: searchView(),
  tags: tagsView(),
  trace: traceView(),
  selects: selectsView(),
  library: libraryView(),
};
const showInShell = createShell(views);
let view;
let shownAddress;

function route() {
  const {
    view: asked,
    parameters: { watch, t, ...parameters },
  } = address.current();
  const name = Object.hasOwn(views, asked) ? asked : "search";
  if (address.link(name, parameters) !== shownAddress) {
    shownAddress = address.link(name, parameters);
    view?.hide?.();
    view = views[name];
    document.title = `${parameters.words ?? view.title} – shotseek`;
    showInShell(name, parameters);
    attempt(() => view.show(parameters));
  }
  showPlayer(watch, Number(t) || 0, view.query?.());
}

const dialogIsOpen = () => document.querySelector("dialog[open]") !== null;
const visit = (index) => document.querySelectorAll(".sidebar nav a")[index].click();

const keys = {
  "?": showShortcuts,
  "/": () => {
    visit(0);
    route();
    views.search.focus();
  },
  ...Object.fromEntries(Object.keys(views).map((_, index) => [index + 1, () => visit(index)])),
};

function take(event, files) {
  if (files.length === 0) return;
  event.preventDefault();
  if (!dialogIsOpen()) attempt(() => (view.take ? view : views.search).take(files[0]));
}

function start() {
  addEventListener("popstate", route);
  addEventListener("keydown", (event) => {
    if (!dialogIsOpen()) pressed(event, { ...keys, ...view.keys });
  });
  addEventListener("paste", (event) => take(event, event.clipboardData.files));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    take(event, event.dataTransfer.files);
  });
  attempt(refreshSelects);
  route();
}

// The token has become a cookie, and need not be seen or bookmarked.
history.replaceState(null, "", `/${location.hash}`);
status.follow((_, before) => before === null && start());
refreshStatus();
