// The address is the state: #/VIEW?PARAMETERS. `watch` and `t` lay the player over any view.

export function current() {
  const [, view = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  return given.length ? `#/${view}?${new URLSearchParams(given)}` : `#/${view}`;
}

export function go(view, parameters, state = null) {
  history.pushState(state, "", link(view, parameters));
  dispatchEvent(new PopStateEvent("popstate"));
}

export function watch(video, time) {
  const { view, parameters } = current();
  go(view, { ...parameters, watch: video, t: Number(time.toFixed(3)) }, { overView: true });
}

export function stopWatching() {
  const { view, parameters } = current();
  if (history.state?.overView) history.back();
  else go(view, { ...parameters, watch: null, t: null });
}
