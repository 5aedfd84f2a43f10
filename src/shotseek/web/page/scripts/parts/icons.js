import { svg } from "../dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const SCREEN = "M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z";
const SPEAKER = "M4 10v4h3l5 4V6l-5 4z";

const PATHS = {
  add: "M12 5v14M5 12h14",
  alert: "M12 4 3 19.5h18zM12 10v4.5M12 17v.1",
  again: "M19.5 13a7.5 7.5 0 1 1-2-6.3L20 9M20 4v5h-5",
  back: "M14.5 6l-6 6 6 6",
  bookmark: "M7 4h10v16l-5-3.5L7 20z",
  box: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9 9h6v6H9z",
  close: "M6 6l12 12M18 6 6 18",
  down: "M6 9.5l6 6 6-6",
  download: "M12 4v11M7.5 10.5 12 15l4.5-4.5M5 19.5h14",
  filters: "M4 7h16M7 12h10M10 17h4",
  film: `${SCREEN}M7.5 5v14M16.5 5v14M3 12h4.5M16.5 12H21`,
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  forward: "M9.5 6l6 6-6 6",
  full: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  keys: `${SCREEN}M7 10h.1M10.3 10h.1M13.6 10h.1M17 10h.1M8 14.5h8`,
  like: "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  offline: "M9 3v4M15 3v4M6.5 7h11v4a5.5 5.5 0 0 1-11 0zM12 16.5V21",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  picture: `${SCREEN}M3.5 17l5.5-5.5 4 4 2.5-2.5 5 4.5M16 9h.1`,
  play: "M8 5.5v13L18.5 12z",
  search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5 20 20`,
  selects: `${ring(6.5, 7, 2.5)}${ring(6.5, 17, 2.5)}M8.6 8.5 20 17M8.6 15.5 20 7`,
  sound: `${SPEAKER}M15.5 9.5a3.5 3.5 0 0 1 0 5M18 7a7 7 0 0 1 0 10`,
  table: `${SCREEN}M3 10h18M3 14.5h18M10 10v9`,
  tag: "M4 4h7.5l9 9-7.5 7.5-9-9zM8.5 8.5h.1",
  theme: `${ring(12, 12, 8)}M12 4v16M12 8.5h7M12 12h8M12 15.5h7`,
  trace: `${ring(12, 12, 7)}${ring(12, 12, 1.5)}M12 2.5V7M12 17v4.5M2.5 12H7M17 12h4.5`,
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 13h9l1-13M10.3 11v5.5M13.7 11v5.5",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
  up: "M6 14.5l6-6 6 6",
  yes: "M5 12.5 10 17.5 19 7",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
