import * as api from "../api.js";
import { h } from "../dom.js";
import { cardGrid, endOfList, focusCard, focusedIndex, keepTabStop } from "../parts/cards.js";
import { attempt } from "../parts/toast.js";

const PAGE = 48;
const DEEPEST = 10000;

/** The endless grid. `cardFor` draws a hit, and `drawn` is told whenever the hits change. */
export function createResults(cardFor, drawn) {
  const grid = cardGrid("Results");
  const end = endOfList(() => attempt(extend));
  const nextSignal = api.latestOnly();
  let query;
  let hits = [];
  let cards = new Map();
  let exhausted = true;

  async function fetchHits(offset, limit) {
    exhausted = true;
    const found = await api.post("search", { query, offset, limit }, nextSignal());
    exhausted = found.length < limit || offset + limit >= DEEPEST;
    return found;
  }

  // Cards that stay are moved, not rebuilt, so that their pictures do not blink.
  function draw(next) {
    const focused = focusedIndex(grid);
    const held = document.activeElement;
    const kept = cards;
    cards = new Map();
    hits = [...new Map(next.map((hit) => [hit.id, hit])).values()];
    for (const hit of hits) {
      const key = `${hit.id} ${hit.start} ${hit.end} ${hit.area}`;
      cards.set(key, kept.get(key) ?? cardFor(hit));
    }
    for (const [key, element] of kept) if (!cards.has(key)) element.remove();
    let place = grid.firstChild;
    for (const element of cards.values()) {
      if (element === place) place = place.nextSibling;
      else grid.insertBefore(element, place);
    }
    keepTabStop(grid);
    if (focused >= 0 && (focusedIndex(grid) !== focused || !held.isConnected)) {
      focusCard(grid, focused);
    }
    drawn(hits, exhausted);
    end.recheck();
  }

  async function extend() {
    if (exhausted) return;
    draw([...hits, ...(await fetchHits(hits.length, Math.min(PAGE, DEEPEST - hits.length)))]);
  }

  /** Asks again for everything down to the bottom of the window. */
  async function rerank(next) {
    query = next;
    const below = [...grid.children].findIndex((one) => one.offsetTop > scrollY + innerHeight);
    draw(await fetchHits(0, Math.max(PAGE, below < 0 ? hits.length : below)));
  }

  function clear() {
    nextSignal();
    exhausted = true;
    hits = [];
    cards = new Map();
    grid.replaceChildren();
  }

  return {
    element: h("div", null, grid, end.element),
    grid,
    rerank,
    clear,
    hits: () => hits,
    focused: () => hits[focusedIndex(grid)],
    focus: () => hits.length > 0 && focusCard(grid, 0),
  };
}
