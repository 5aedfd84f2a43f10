const UNREACHABLE =
  "shotseek is not answering. Run “shotseek serve” again, and open the address that it prints.";

export async function send(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Error(body.detail ?? `shotseek answered with error ${response.status}. Try again.`);
}

const read = (response) => (response.status === 204 ? null : response.json());

const withBody = (method) => (path, body, signal) =>
  send(`api/${path}`, {
    method,
    signal,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).then(read);

export const get = (path, parameters, signal) =>
  send(`api/${path}?${new URLSearchParams(parameters)}`, { signal }).then(read);
export const post = withBody("POST");
export const put = withBody("PUT");
export const remove = withBody("DELETE");

export async function upload(path, file, limit, signal) {
  // A browser that is refused halfway through a large body reports only a broken connection.
  if (file.size > limit) {
    throw new Error(`${file.name} is over the limit of ${limit / 2 ** 20} MB. Use a smaller file.`);
  }
  const address = `api/${path}?${new URLSearchParams({ name: file.name })}`;
  return read(await send(address, { method: "POST", body: file, signal }));
}

/** Returns a function that gives a new abort signal, and aborts the one it gave before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

const part = encodeURIComponent;
export const keyframeUrl = (hit) => `api/moments/${part(hit)}/keyframe`;
export const pictureUrl = (id) => `api/pictures/${part(id)}`;
export const fileUrl = (id) => `api/media/${part(id)}/file`;
export const frameUrl = (id, time) => `api/media/${part(id)}/frame?time=${time}`;
export const pieceUrl = (id, start, end) => `api/media/${part(id)}/piece?start=${start}&end=${end}`;
