import { go, watch } from "../address.js";
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { addSelect, status } from "../live.js";
import { card } from "../parts/cards.js";
import { button, iconButton } from "../parts/controls.js";
import { exportMenu } from "../parts/export.js";
import { failure, loading, notice } from "../parts/states.js";
import { wasAborted } from "../parts/toast.js";
import { tagFromSearch } from "../tags/making.js";
import { createBar } from "./bar.js";
import { drawBox } from "./box.js";
import { createFilters } from "./filters.js";
import { createJudgements } from "./judgements.js";
import { nothingFound } from "./nothing.js";
import { filtersOf, isEmpty, queryOf, subjectOf, writeArea } from "./query.js";
import { createResults } from "./results.js";
import { savedMenu } from "./saved.js";

const EXPORTED_HITS = 100;
const WEAK = "Nothing looks like a good match. These are only the nearest shots.";

export function searchView() {
  let query = {};
  let searchedAt;
  let pending = false;
  const nextSignal = api.latestOnly();
  const browsing = () => isEmpty(subjectOf(query));
  const judged = () => ({ ...query, ...judgements.lists() });
  const progress = () => JSON.stringify([status.value.summary, status.value.indexing]);

  function search(next) {
    const again = JSON.stringify(queryOf(next)) === JSON.stringify(query);
    if (again) show(query);
    else go("search", queryOf(next));
  }

  const like = (hit, area) => search({ ...filtersOf(query), like: hit.id, area: writeArea(area) });
  const judge = (yes) => (hit) => {
    judgements.judge(hit.id, yes);
    markVerdicts();
  };
  const box = (hit) => drawBox(api.keyframeUrl(hit.id), hit.area, (area) => like(hit, area));
  const TOOLS = [
    ["y", "yes", "Yes", judge(true)],
    ["n", "close", "No", judge(false)],
    ["m", "like", "More like this", (hit) => like(hit)],
    ["b", "box", "Draw a box", box],
    ["s", "selects", "Add to selects", addSelect],
  ];

  function cardFor(hit) {
    const tools = TOOLS.map(([key, symbol, label, action]) =>
      iconButton(symbol, label, () => action(hit), { key: key.toUpperCase() }),
    );
    return card(hit, () => watch(hit.video, hit.time), { tools });
  }

  function markVerdicts() {
    for (const { dataset } of results.grid.children) {
      const verdict = judgements.verdict(dataset.id);
      if (verdict === undefined) delete dataset.verdict;
      else dataset.verdict = verdict ? "yes" : "no";
    }
  }

  function drawn(hits, complete) {
    const listing = browsing() && judgements.lists().yes.length === 0;
    const found = count(hits.length, listing ? "video" : "shot");
    const hint = listing ? "Newest first" : "Best first. A yes or no sharpens it";
    fill(tally, hits.length > 0 && `${complete ? `${found} · ` : ""}${hint}`);
    fill(message, hits.length ? hits[0].weak && notice("alert", WEAK) : nothingFound(query));
    actions.hidden = hits.length === 0;
    markVerdicts();
  }

  async function run(prepare) {
    const signal = nextSignal();
    searchedAt = progress();
    refresh.hidden = true;
    pending = true;
    try {
      await prepare?.(signal);
      if (status.value.summary.moments > 0) await results.rerank(judged());
      else {
        results.clear();
        drawn([]);
      }
    } catch (error) {
      if (wasAborted(error)) return;
      results.clear();
      fill(tally);
      actions.hidden = true;
      fill(
        message,
        failure("The search failed", error, () => show(query, true)),
      );
    }
    pending = false;
  }

  function show(parameters, anew = false) {
    const next = queryOf(parameters);
    const returning = !anew && JSON.stringify(next) === JSON.stringify(query);
    query = next;
    bar.show(query);
    filters.show(query);
    if (!returning || results.hits().length === 0) {
      results.clear();
      scrollTo(0, 0);
      fill(tally);
      fill(message, loading("Searching"));
    }
    return run((signal) => judgements.load(subjectOf(query), signal));
  }

  const results = createResults(cardFor, drawn);
  const judgements = createJudgements(() => run());
  const bar = createBar(search, results.focus);
  const filters = createFilters(search);
  const tally = h("p.quiet.grow", { role: "status" });
  const message = h("div");
  const refresh = button("Show new footage", () => run(), { symbol: "again", hidden: true });
  const exported = () => ({
    query: judged(),
    limit: Math.min(results.hits().length, EXPORTED_HITS),
  });
  const actions = h(
    "div.row",
    { hidden: true },
    button("Make a tag", () => tagFromSearch(judged()), { symbol: "tag" }),
    exportMenu(exported),
  );
  const element = h(
    "div.search",
    null,
    h("h1.unseen", null, "Search"),
    h(
      "div.search-top",
      null,
      h("div.search-line", null, bar.element, savedMenu(judged)),
      judgements.element,
    ),
    h(
      "div.search-body.stack",
      null,
      h("div.search-tools", null, filters.element, actions),
      h("div.row.tally", null, tally, refresh),
      message,
      results.element,
    ),
  );

  // A screen that is still filling up follows indexing. A full one never moves by itself.
  status.follow(() => {
    if (!element.isConnected || pending || searchedAt === progress()) return;
    const shown = results.hits().length;
    if (shown === 0 || (browsing() && shown < 24 && !element.querySelector(".card:hover"))) run();
    else refresh.hidden = false;
  });

  const onFocused = (action) => () => results.focused() && action(results.focused());
  const keys = {
    ...Object.fromEntries(TOOLS.map(([key, , , action]) => [key, onFocused(action)])),
    u: judgements.undo,
    ArrowDown: results.focus,
  };
  const { take, focus } = bar;
  return { title: "Search", symbol: "search", element, show, keys, take, focus, query: judged };
}
