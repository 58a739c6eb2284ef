// Ignores the second click of a double click, and the repeats of a held key. They would otherwise press whatever
// control the first press put in the same spot.

/** @type {string | null} The label of the control under the first click, if it has `data-repeats`. */
let repeatable = null;

/** @param {EventTarget | null} target */
function repeatableAt(target) {
  const control = target instanceof Element ? target.closest("[data-repeats]") : null;
  // Controls are compared by label, since a press may replace the element.
  return control && (control.ariaLabel ?? control.textContent);
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function onClick(event) {
  const { target, detail: clicks } = event;
  if (target instanceof Element && target.closest("input, textarea, select, label")) return;
  if (clicks <= 1) repeatable = repeatableAt(target);
  else if (repeatable === null || repeatable !== repeatableAt(target)) swallow(event);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const { target, key, repeat } = event;
  if (!repeat || !(target instanceof Element) || target.matches("textarea")) return;
  const isControl = target.closest("button, [role=button]") !== null;
  if (key === "Enter" || (isControl && [" ", "Delete", "Backspace"].includes(key))) swallow(event);
}

/** A control that is meant to be pressed in quick succession, such as "One more", has `data-repeats`. */
export function ignoreRepeatedActivation() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKeyDown, { capture: true });
}
