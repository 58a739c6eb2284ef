import { errorState, loadingState, emptyState } from "../ui/states.js";
import { applyStyles, beginStyles, byId, fill, h, loadStyles } from "./dom.js";
import { savePosition, loadPosition, restoreScroll } from "./scroll-position.js";
import { onUserChange } from "./session.js";
import { confirmLeaving, hasUnsaved } from "./unsaved.js";

/**
 * @typedef {object} Route
 * @property {string} path Its `:name` parts become the visit's `params`.
 * @property {string} page A module whose default export takes a `Visit` and gives the page's content.
 * @property {string[]} [styles] Style sheets to load first.
 * @property {string} [section] The masthead's link to mark, if it is not the path's first part.
 */

/** A page that is ready sooner replaces the last without a flash of "Loading". */
const LOADING_DELAY_MS = 200;

/** @type {Route[]} */
let routes = [];
let leaving = new AbortController();
/** The current path and query. A `popstate` that leaves them unchanged is only a jump to a fragment. */
let shown = "";
let pageTitle = document.title;
let titleCount = 0;

const here = () => location.pathname + location.search;

/** @param {Route[]} table */
export function startRouter(table) {
  routes = table;
  addEventListener("popstate", onHistoryStep);
  document.addEventListener("click", followLink);
  // The browser would restore the position before the page is built.
  history.scrollRestoration = "manual";
  document.addEventListener("scrollend", () => savePosition({ scrollY }));
  showEntry();
}

async function onHistoryStep() {
  if (here() === shown) return;
  if (hasUnsaved()) {
    // A `popstate` cannot be cancelled, so the page's address is pushed again while the user is asked.
    history.pushState(null, "", shown);
    if (await confirmLeaving()) history.back();
    return;
  }
  await showEntry();
}

/** Shows the current entry of the history, at its saved scroll position. */
async function showEntry() {
  loadPosition();
  const built = reload();
  const { signal } = leaving;
  await built;
  if (!signal.aborted) restoreScroll(signal);
}

/**
 * Goes to a page, having asked first if that would lose unsaved work.
 * @param {string} url
 * @param {{ replace?: boolean }} [options]
 */
export async function navigate(url, { replace = false } = {}) {
  if (hasUnsaved() && !(await confirmLeaving())) return;
  savePosition({ scrollY });
  history[replace ? "replaceState" : "pushState"](null, "", url);
  byId("main").focus({ preventScroll: true });
  await showEntry();
}

/**
 * Changes the address without building the page again.
 * @param {string} url
 */
export function setUrl(url) {
  if (url !== here()) history.replaceState(history.state, "", url);
  shown = here();
}

/** @param {string} title */
export function setTitle(title) {
  pageTitle = title ? `${title} · Quarterdeck` : "Quarterdeck";
  setTitleCount(titleCount);
}

/** @param {number} count How many things wait for the user. It stands before every page's title. */
export function setTitleCount(count) {
  titleCount = count;
  document.title = count ? `(${count}) ${pageTitle}` : pageTitle;
}

/** Builds the current page anew. */
export async function reload() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const main = byId("main");
  shown = here();
  setTitle("");
  beginStyles();
  const timer = setTimeout(() => signal.aborted || fill(main, loadingState()), LOADING_DELAY_MS);
  const content = await open(signal).catch((error) => {
    if (signal.aborted) return null;
    // The page may be one that only its owner can see.
    onUserChange(reload, signal);
    return errorState(error, reload);
  });
  clearTimeout(timer);
  if (signal.aborted) return;
  applyStyles();
  fill(main, content);
  // Browsers honour `autofocus` only on the first page.
  const first = main.querySelector("[autofocus]");
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Child>}
 */
async function open(signal) {
  for (const route of routes) {
    const params = match(route.path, location.pathname);
    if (!params) continue;
    markSection(route.section ?? `/${route.path.split("/")[1]}`);
    const [page] = await Promise.all([
      import(`../${route.page}.js`),
      ...(route.styles ?? []).map(loadStyles),
    ]);
    signal.throwIfAborted();
    return page.default({ params, query: new URLSearchParams(location.search), signal });
  }
  markSection("");
  return emptyState(
    "Page not found",
    "There is no page at this address.",
    h("a.button", { href: "/" }, "Front page"),
  );
}

/**
 * @param {string} pattern
 * @param {string} path
 */
function match(pattern, path) {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`).exec(path);
  const params = Object.entries(found?.groups ?? {}).map(([name, text]) => [name, decodeURIComponent(text)]);
  return found && Object.fromEntries(params);
}

/** @param {string} section */
function markSection(section) {
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.getAttribute("href") === section ? "page" : null;
  }
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  const isPlain = !(
    event.defaultPrevented ||
    event.button ||
    event.metaKey ||
    event.ctrlKey ||
    event.shiftKey
  );
  if (!isPlain || !(link instanceof HTMLAnchorElement) || link.origin !== location.origin) return;
  if (link.target || link.hash || link.hasAttribute("download")) return;
  if (!routes.some((route) => match(route.path, link.pathname))) return;
  event.preventDefault();
  navigate(link.href);
}
