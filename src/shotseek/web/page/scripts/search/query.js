// A query is the address's parameters. The same names go to the server.

import { frameUrl, keyframeUrl, pictureUrl } from "../api.js";

const EXAMPLE = ["like", "picture", "video", "at", "area"];
const SUBJECT = ["words", ...EXAMPLE];
export const NARROWING = ["since", "until", "min_duration", "max_duration", "min_resolution"];
const FILTERS = ["folder", "tag", "per_video", ...NARROWING];

const pick = (query, names) =>
  Object.fromEntries(names.filter((name) => query[name]).map((name) => [name, query[name]]));

export const queryOf = (parameters) => pick(parameters, [...SUBJECT, ...FILTERS]);
export const subjectOf = (query) => pick(query, SUBJECT);
export const filtersOf = (query) => pick(query, FILTERS);
export const exampleOf = (query) => pick(query, EXAMPLE);
export const isEmpty = (part) => Object.keys(part).length === 0;

export const readArea = (text) => text?.split(",").map(Number);
export const writeArea = (area) => area?.map((value) => Number(value.toFixed(4))).join(",");

export function exampleUrl({ like, picture, video, at }) {
  if (like) return keyframeUrl(like);
  if (picture) return pictureUrl(picture);
  return video && frameUrl(video, at ?? 0);
}
