import { link } from "./address.js";
import { fill, h } from "./dom.js";
import { count, length, percent } from "./format.js";
import { outage, selects, status } from "./live.js";
import { iconButton } from "./parts/controls.js";
import { icon } from "./parts/icons.js";
import { showShortcuts } from "./parts/shortcuts.js";
import { notice } from "./parts/states.js";

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (localStorage.getItem("theme") ?? system) === "dark" ? "light" : "dark";
  // Choosing the system's own theme goes back to following the system.
  if (theme === system) localStorage.removeItem("theme");
  else localStorage.setItem("theme", theme);
  applyTheme();
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}

function activity({ indexing, summary }) {
  const fraction = indexing.progress?.fraction ?? 0;
  const title = {
    idle: count(summary.videos, "video"),
    running: `Indexing, ${percent(fraction)}`,
    paused: "Indexing paused",
    failed: "Indexing stopped",
  }[indexing.state];
  return [
    h("strong", null, title),
    h("span", null, `${length(summary.duration)} · ${count(summary.moments, "moment")}`),
    indexing.state === "running" && h("progress", { value: fraction, "aria-label": "Indexing" }),
  ];
}

/** Draws the frame round the views, and returns the function that shows one of them. */
export function createShell(views) {
  const badge = h("span.badge");
  const links = Object.fromEntries(
    Object.entries(views).map(([name, { title, symbol }]) => [
      name,
      h(
        "a",
        { href: link(name) },
        icon(symbol),
        h("span", null, title),
        name === "selects" && badge,
      ),
    ]),
  );
  const summary = h("a.activity", { href: link("library") }, "Library");
  const banner = h("div.banner");
  const main = h("main", { tabindex: -1 });
  const sidebar = h(
    "header.sidebar",
    null,
    h("div.brand", null, h("img", { src: "logo.svg", alt: "" }), "shotseek"),
    h("nav", { "aria-label": "Views" }, Object.values(links)),
    summary,
    h(
      "div.sidebar-tools",
      null,
      iconButton("theme", "Switch between light and dark", switchTheme),
      iconButton("keys", "Keyboard shortcuts", showShortcuts, { key: "?" }),
    ),
  );
  applyTheme();
  document.body.append(sidebar, main, banner);
  status.follow((value) => fill(summary, activity(value)));
  selects.follow((bin) => fill(badge, bin.length > 0 && bin.length));
  outage.follow((message, before) => {
    if (message !== before) fill(banner, message && notice("offline", message));
  });

  return (name, parameters) => {
    // Each link leads back to where its view was left.
    links[name].href = link(name, parameters);
    for (const anchor of Object.values(links)) {
      anchor.ariaCurrent = anchor === links[name] ? "page" : null;
    }
    if (main.firstChild === views[name].element) return;
    fill(main, views[name].element);
    main.focus();
    scrollTo(0, 0);
  };
}
