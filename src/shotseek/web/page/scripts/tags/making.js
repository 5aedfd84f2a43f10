// Making tags from the clips on screen.

import { go } from "../address.js";
import * as api from "../api.js";
import { count } from "../format.js";
import { askName } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";

const names = async () => (await api.get("tags")).map(({ tag }) => tag);

export async function tagFromSearch(query) {
  if (query.yes.length === 0) {
    return toast("First answer yes to a few shots that should have the tag.");
  }
  const question = {
    title: "Make a tag from this search",
    text: `It learns from the ${count(query.yes.length, "shot")} you said yes to, and the ${query.no.length} you said no to. Use an existing name to add to that tag.`,
    label: "Tag",
    value: query.words?.slice(0, 100),
    verb: "Learn the tag",
    suggestions: await names(),
  };
  askName(question, async (tag) => {
    await api.post("tags/from-search", { tag, query });
    await api.post("tags/learn");
    go("tags", { tag });
  });
}

export async function tagClip(clip) {
  const question = {
    title: "Tag this clip",
    text: "Tag a few clips, then learn in Tags to find the rest.",
    label: "Tag",
    verb: "Add the tag",
    suggestions: await names(),
  };
  const answer = (tag, present) => api.put("tags/answer", { tag, clip, present });
  askName(question, async (tag) => {
    await answer(tag, true);
    setTimeout(() => toast(`Tagged “${tag}”`, { undo: () => answer(tag, null) }));
  });
}
