// Placeholders for content that is empty, loading or failed.

import { ApiError, isAbort, isRefusal } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { icon } from "./icons.js";

/**
 * @param {string} title
 * @param {Child} [advice]
 * @param {Child[]} actions
 */
export function emptyState(title, advice, ...actions) {
  return h("div.state", icon("anchor"), h("h2", title), advice && h("p", advice), h("div.row", actions));
}

export function loadingState(label = "Loading…") {
  return h("div.state.loading", { role: "status" }, h("span.spinner"), label);
}

/**
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function errorState(error, retry) {
  if (!(error instanceof ApiError)) reportError(error);
  const isMissing = isRefusal(error, 404);
  return h(
    "div.state.bad",
    { role: "alert" },
    icon("alert"),
    h("h2", isMissing ? "Not found" : "That did not work"),
    h(
      "p",
      error instanceof Error ? error.message : String(error),
      isMissing && " If it is private, sign in first.",
    ),
    retry && h("button", { type: "button", onclick: retry }, "Try again"),
  );
}

/**
 * An element that shows a spinner, and then what `load` gives or its error.
 * @param {() => Promise<Child>} load
 * @returns {HTMLElement & { refresh: () => Promise<void> }}
 */
export function deferred(load) {
  const place = h("div", loadingState());
  let latest = 0;
  const refresh = async () => {
    const turn = ++latest;
    const content = await load().catch((error) => (isAbort(error) ? null : errorState(error, refresh)));
    if (turn === latest) fill(place, content);
  };
  refresh();
  return Object.assign(place, { refresh });
}

/**
 * A message within the page.
 * @param {"info" | "good" | "warn" | "bad"} tone
 * @param {Child[]} content
 */
export function notice(tone, ...content) {
  const symbol = icon(tone === "good" ? "check" : tone === "info" ? "help" : "alert");
  return h(
    "div.notice",
    { class: tone, role: tone === "bad" ? "alert" : "status" },
    symbol,
    h("div", content),
  );
}
