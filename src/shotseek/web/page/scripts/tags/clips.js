import { watch } from "../address.js";
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count, percent } from "../format.js";
import { card, cardGrid, endOfList, keepTabStop } from "../parts/cards.js";
import { exportMenu } from "../parts/export.js";
import { attempt } from "../parts/toast.js";

const PAGE = 48;

function clipCard({ path, video, score, source, moments: [best] }) {
  const detail = source === "person" ? "Labelled" : percent(score);
  const moment = best ?? { id: `${video}@0`, time: 0 };
  return card({ ...moment, path }, () => watch(video, moment.time), { detail });
}

/** The clips that have a tag, each shown by its best moment. */
export function taggedClips(tag) {
  const grid = cardGrid("Tagged clips");
  const title = h("h3.grow", null, "Clips with this tag");
  const end = endOfList(() =>
    attempt(() => grid.children.length < total && load(grid.children.length)),
  );
  const nextSignal = api.latestOnly();
  let total = 0;

  async function load(offset = 0) {
    const page = await api.get("tags/clips", { tag, offset, limit: PAGE }, nextSignal());
    total = page.total;
    if (offset === 0) fill(grid);
    grid.append(...page.clips.map(clipCard));
    fill(title, `${count(total, "clip")} with this tag`);
    keepTabStop(grid);
    end.recheck();
  }

  const top = h(
    "div.row",
    null,
    title,
    exportMenu(() => ({ tags: true, only: tag })),
  );
  return { element: h("section.stack", null, top, grid, end.element), load };
}
