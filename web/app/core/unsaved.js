// Tracks unsaved changes, so that the router and the browser ask before the page is left.

import { confirmAction } from "../ui/dialog.js";

/** @type {Set<() => boolean>} */
const guards = new Set();

/**
 * @param {() => boolean} isUnsaved
 * @param {AbortSignal} signal The visit's.
 */
export function guardUnsaved(isUnsaved, signal) {
  if (signal.aborted) return;
  guards.add(isUnsaved);
  signal.addEventListener("abort", () => guards.delete(isUnsaved));
}

/**
 * Guards a form whenever its content differs from what it is now.
 * @param {() => unknown} read Gives the form's content as JSON values.
 * @param {AbortSignal} signal
 */
export function guardChanges(read, signal) {
  const start = JSON.stringify(read());
  guardUnsaved(() => JSON.stringify(read()) !== start, signal);
}

export function hasUnsaved() {
  return [...guards].some((isUnsaved) => isUnsaved());
}

/** Lets the page be left without a question, once its work is saved or given up. */
export function dropGuards() {
  guards.clear();
}

/** Resolves to whether the user gives up their work. */
export async function confirmLeaving() {
  const agreed = await confirmAction(
    "Leave without saving?",
    "Your changes on this page will be lost.",
    "Leave",
  );
  if (agreed) dropGuards();
  return agreed;
}

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
