/**
 * Whether the event belongs to a text field or a dialog, so that a page's shortcuts must leave it alone.
 * @param {Event} event
 */
export function isInFieldOrDialog({ target }) {
  return target instanceof Element && target.closest("input:not([type=checkbox]), textarea, dialog") !== null;
}
