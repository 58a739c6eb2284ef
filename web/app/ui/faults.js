// Shows a refusal in a form: each fault beside its field, and the first of them in view.

import { describeFault, plainWords } from "../core/errors.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { notice } from "./states.js";

/** @import { ApiError } from "../core/errors.js" */

/**
 * The control whose `name` is the fault's JSON pointer, or else the nearest above it. `data-codes` claims the
 * refusals that have a code but no pointer.
 * @param {HTMLElement} scope
 * @param {string} pointer
 * @param {string} code
 */
function controlFor(scope, pointer, code) {
  const named = [...scope.querySelectorAll("[name^='/']")].filter(
    (control) => !control.closest("[hidden]") && `${pointer}/`.startsWith(`${control.getAttribute("name")}/`),
  );
  const depth = (/** @type {Element} */ control) => control.getAttribute("name")?.length ?? 0;
  const [nearest] = named.sort((a, b) => depth(b) - depth(a));
  return nearest ?? scope.querySelector(`[data-codes~="${CSS.escape(code)}"]`);
}

/**
 * @param {Element} control
 * @param {string} message
 */
function mark(control, message) {
  const note = h("small.field-fault", { id: uniqueId(), role: "alert" }, message);
  control.ariaInvalid = "true";
  control.setAttribute("aria-errormessage", note.id);
  if (control instanceof HTMLFieldSetElement) control.append(note);
  else (control.closest("label") ?? control).after(note);
  unfold(control);
  const unmark = () => {
    note.remove();
    control.ariaInvalid = null;
  };
  control.addEventListener("input", unmark, { once: true });
}

/**
 * Opens every `details` around a control.
 * @param {Element} control
 */
export function unfold(control) {
  for (let fold = control.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
}

/** @param {HTMLElement} scope */
export function clearFaults(scope) {
  for (const note of scope.querySelectorAll(".field-fault")) note.remove();
  for (const control of scope.querySelectorAll("[aria-errormessage]")) {
    control.ariaInvalid = null;
    control.removeAttribute("aria-errormessage");
  }
}

/**
 * Marks the fields at fault, without moving the focus.
 * @param {HTMLElement} scope
 * @param {Schema<"FieldError">[]} faults
 * @param {string} [code] The refusal's.
 * @returns {string[]} The faults that match no field.
 */
export function markFields(scope, faults, code = "") {
  clearFaults(scope);
  return faults.flatMap(({ pointer, message }) => {
    const control = controlFor(scope, pointer, code);
    if (!control) return describeFault({ pointer, message });
    const name = control.getAttribute("name") ?? "";
    const within = pointer.startsWith(name) ? pointer.slice(name.length) : "";
    mark(
      control,
      /^(\/\d+)?$/.test(within) ? plainWords(message) : describeFault({ pointer: within, message }),
    );
    return [];
  });
}

/**
 * @param {HTMLElement} scope
 * @param {HTMLElement} summary Takes the faults that match no field.
 * @param {ApiError} error
 */
export function showFaults(scope, summary, error) {
  const { errors, detail } = error.problem;
  const others = markFields(scope, errors?.length ? errors : [{ pointer: "", message: detail }], error.code);
  const items = others.map((fault) => h("li", fault));
  fill(summary, others.length > 0 && notice("bad", others.length > 1 ? h("ul", items) : others));
  const first = scope.querySelector("[aria-errormessage]");
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
  (scope.querySelector(".field-fault") ?? summary).scrollIntoView({ block: "center" });
}
