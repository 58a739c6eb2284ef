import { svg } from "../core/dom.js";

/** Strokes on a grid of 24. */
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
  anchor:
    "M12 7.5a2.2 2.2 0 1 0 0-4.4 2.2 2.2 0 0 0 0 4.4V21M8.5 11h7M4 14c0 4 4 7 8 7s8-3 8-7M4 14l2.5 1.5M20 14l-2.5 1.5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6 6 18",
  comment: "M4 5h16v11h-8l-5 4v-4H4z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  edit: "M4 20l1-4L16.5 4.5l3 3L8 19zM14 7l3 3",
  flag: "M5 21V4h13l-2.5 4.5L18 13H5",
  fork: "M6 4v4a4 4 0 0 0 4 4h4a4 4 0 0 0 4-4V4M12 12v8",
  heart: "M12 20 4.8 12.8a4.6 4.6 0 0 1 7.2-5.6 4.6 4.6 0 0 1 7.2 5.6z",
  help: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7v.1",
  history: "M4 5v4.5h4.5M4.4 9.5A8 8 0 1 1 4 13M12 8v4.5l3 1.5",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  minus: "M6 12h12",
  more: "M5 11v2m-1-1h2M12 11v2m-1-1h2M19 11v2m-1-1h2",
  play: "M7 4.5v15l12-7.5z",
  plus: "M12 6v12M6 12h12",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  redo: "m15 5 5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3",
  search: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM15.5 15.5 20 20",
  trash: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  undo: "m9 5-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  upload: "M12 16V5m-5 4 5-5 5 5M5 20h14",
  user: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4.5 20.5c1-3.5 4-5 7.5-5s6.5 1.5 7.5 5",
  wrench: "M14.5 4a5 5 0 0 0-4.6 6.9L4 16.8 7.2 20l5.9-5.9A5 5 0 0 0 20 9l-3.3 2.3-3-3L16.5 4.4z",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * Decoration only: the control that holds it needs a name of its own.
 * @param {IconName} name
 */
export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
