// The scroll position, stored in `history.state` so that Back and a reload restore it.

/** @typedef {{ scrollY?: number, pages?: number }} Position `pages` is how many pages of a list were loaded. */

/** @type {Position} */
let saved = {};

/** @param {Position} changes */
export function savePosition(changes) {
  history.replaceState({ ...history.state, ...changes }, "");
}

/** Call it before a page is built. */
export function loadPosition() {
  saved = { ...history.state };
}

/** How many pages of a list to load again. Later calls on the same visit give 1. */
export function takeSavedPageCount() {
  const { pages = 1 } = saved;
  delete saved.pages;
  return pages;
}

/**
 * Scrolls back as the page's content arrives, until the position is reached or the user scrolls.
 * @param {AbortSignal} signal
 */
export function restoreScroll(signal) {
  const { scrollY: target = 0 } = saved;
  const growth = new ResizeObserver(() => {
    scrollTo(0, target);
    if (Math.abs(scrollY - target) < 1) stop();
  });
  const stop = () => growth.disconnect();
  growth.observe(document.body);
  for (const event of ["wheel", "pointerdown", "keydown"])
    addEventListener(event, stop, { once: true, signal });
  signal.addEventListener("abort", stop);
}
