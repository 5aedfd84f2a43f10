// What several views show at once: the library's status and the bin of selects.

import * as api from "./api.js";
import { attempt, toast } from "./parts/toast.js";

class Live {
  #listeners = [];

  constructor(value) {
    this.value = value;
  }

  set(value) {
    const before = this.value;
    this.value = value;
    for (const listener of this.#listeners) listener(value, before);
  }

  follow(listener) {
    this.#listeners.push(listener);
  }
}

export const status = new Live(null);
export const outage = new Live(null);
export const selects = new Live([]);

let timer;

export async function refreshStatus() {
  try {
    const fresh = await api.get("status");
    if (JSON.stringify(fresh) !== JSON.stringify(status.value)) status.set(fresh);
    outage.set(null);
  } catch (error) {
    outage.set(error.message);
  }
  clearTimeout(timer);
  timer = setTimeout(refreshStatus, status.value?.indexing.state === "running" ? 700 : 4000);
}

export const refreshSelects = async () => selects.set(await api.get("selects"));

export const addSelect = ({ video, start, end }) =>
  attempt(async () => {
    const { id } = await api.post("selects", { video, start, end });
    await refreshSelects();
    toast("Added to selects", { undo: () => removeSelects([id]) });
  });

export async function removeSelects(ids) {
  await api.remove("selects", ids);
  await refreshSelects();
}
