// The user's place in a page, kept with its entry in the browser's history so that Back and a reload return to it.

/** @typedef {{ scrollY?: number, pages?: number }} Place `pages` counts those of a paged list. */

/** @type {Place} */
let resumed = {};

/** @param {Place} changes */
export function rememberPlace(changes) {
  history.replaceState({ ...history.state, ...changes }, "");
}

/** Call it before a page is built. */
export function resumePlace() {
  resumed = { ...history.state };
}

/** How many pages of its list the user had seen. Only the visit's first list is told. */
export function takeResumedPages() {
  const { pages = 1 } = resumed;
  delete resumed.pages;
  return pages;
}

/**
 * Scrolls back as the page's content arrives, until the place is reached or the user takes over.
 * @param {AbortSignal} signal
 */
export function scrollToPlace(signal) {
  const { scrollY: target = 0 } = resumed;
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
