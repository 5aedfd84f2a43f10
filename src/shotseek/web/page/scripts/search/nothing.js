import { link } from "../address.js";
import { addFolder } from "../library/folders.js";
import { status } from "../live.js";
import { button, linkButton } from "../parts/controls.js";
import { empty, loading } from "../parts/states.js";
import { filtersOf, isEmpty, subjectOf } from "./query.js";

/** Why a query has no results, and what to do next. */
export function nothingFound(query) {
  const { summary, indexing, folders } = status.value;
  const { per_video: _, ...filters } = filtersOf(query);
  if (!isEmpty(filters)) {
    const clear = linkButton("Clear the filters", link("search", subjectOf(query)), "close");
    return empty("search", "Nothing passes these filters", "Loosen them, or clear them.", clear);
  }
  if (indexing.progress?.stage === "model") {
    return loading(
      "Preparing the model",
      "It is fetched once, which can take a few minutes. Your footage comes next.",
    );
  }
  if (indexing.state === "running") {
    return loading(
      "Reading your footage",
      "The first shots appear here as soon as they are ready.",
    );
  }
  if (summary.moments === 0 && folders.length === 0) {
    return empty(
      "film",
      "Start with a folder of videos",
      "shotseek reads them where they lie and changes nothing. You can search while it works.",
      button("Add a folder", addFolder, { symbol: "add", kind: "primary" }),
    );
  }
  return empty(
    "search",
    summary.moments === 0 ? "No footage to search yet" : "No shots found",
    "The library shows what is indexed, and why any file was left out.",
    linkButton("Open the library", link("library"), "folder"),
  );
}
