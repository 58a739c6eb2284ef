import { ApiError } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { clearFaults, showFaults, unfold } from "./faults.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/**
 * Runs a control's work, and ignores the control until that is done. Unlike `disabled`, this keeps the focus.
 * @param {HTMLElement} control
 * @param {() => unknown} work
 */
async function whileBusy(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work();
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * A button that is busy while its action runs. A refusal by the API becomes a toast.
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Props} [props] `class` may be `primary`, `quiet`, `danger` or `small`.
 * @returns {HTMLButtonElement}
 */
export function button(label, action, props) {
  /** @type {HTMLButtonElement} */
  const control = h("button", { type: "button", onclick: () => whileBusy(control, action), ...props }, label);
  return control;
}

/**
 * @param {import("./icons.js").IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {Props} [props]
 */
export function iconButton(name, label, action, props) {
  return button(icon(name), action, { class: "quiet square", "aria-label": label, title: label, ...props });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  const hintId = uniqueId();
  control.id ||= uniqueId();
  if (hint) control.setAttribute("aria-describedby", hintId);
  return h(
    "div.field",
    h("label", { for: control.id }, label),
    control,
    hint && h("small", { id: hintId }, hint),
  );
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string | null | undefined} value If no option has it, the first is chosen.
 * @param {(value: string) => unknown} [onChange]
 * @param {Props} [props]
 * @returns {HTMLSelectElement}
 */
export function select(options, value, onChange, props) {
  /** @type {HTMLSelectElement} */
  const control = h(
    "select",
    { onchange: () => onChange?.(control.value), ...props },
    options.map(([option, label]) => h("option", { value: option, selected: option === value }, label)),
  );
  return control;
}

/**
 * A form that is busy while `submit` runs. A fault in the API's refusal is shown beside the control whose `name` is
 * its JSON pointer, and any other above the form's last child, the buttons.
 * @param {() => unknown} submit
 * @param {Child[]} children
 * @returns {HTMLFormElement}
 */
export function form(submit, ...children) {
  const fault = h("div.fault");
  const attempt = async () => {
    fill(fault);
    clearFaults(element);
    try {
      await submit();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      showFaults(element, fault, error);
    }
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    return whileBusy(element, attempt);
  };
  /** @type {HTMLFormElement} */
  const element = h("form.stack", { onsubmit }, children.slice(0, -1), fault, children.at(-1));
  // The browser cannot show a validation message inside a closed `details`.
  element.addEventListener("invalid", ({ target }) => target instanceof Element && unfold(target), true);
  return element;
}

/**
 * A row of buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {[value: Value, label: Child][]} options
 * @param {Value} value
 * @param {(value: Value) => unknown} onChange
 */
export function segments(label, options, value, onChange) {
  /** @type {HTMLButtonElement[]} */
  const buttons = options.map(([option, text], index) => {
    const onclick = () => {
      buttons.forEach((other, position) => (other.ariaPressed = String(position === index)));
      return onChange(option);
    };
    return h("button", { type: "button", "aria-pressed": option === value, onclick }, text);
  });
  return h("div.segments", { role: "group", "aria-label": label }, buttons);
}

/**
 * Text to take elsewhere, such as a link or a token.
 * @param {string} label
 * @param {string} text
 */
export function copyField(label, text) {
  const input = h("input.grow", { readonly: true, value: text, "aria-label": label });
  return h("div.row", input, copyButton(input));
}

/** @param {HTMLInputElement | HTMLTextAreaElement} source */
export function copyButton(source) {
  return button([icon("copy"), "Copy"], async () => {
    source.select();
    try {
      await navigator.clipboard.writeText(source.value);
      toast("Copied.");
    } catch {
      toast("The browser would not copy it. It is selected for you to copy.", { tone: "bad" });
    }
  });
}
