// What the editors are made of.

import { h } from "../../../core/dom.js";
import { button, field } from "../../../ui/controls.js";
import { clamp } from "./geometry.js";

/** @import { Scene } from "../space-fleet.js" */

/**
 * An input for a whole number of the API's units, shown in units of `scale`.
 * @param {string} label
 * @param {number} value
 * @param {{ min: number, max: number, scale?: number }} span
 * @param {(value: number) => void} onChange
 */
export function numberInput(label, value, { min, max, scale = 1 }, onChange) {
  const read = () => clamp(Math.round(input.valueAsNumber * scale) || 0, { min, max });
  /** @type {HTMLInputElement} */
  const input = h("input", {
    type: "number",
    min: min / scale,
    max: max / scale,
    step: scale === 1 ? 1 : "any",
    value: String(value / scale),
    "aria-label": label,
    "data-key": label,
    oninput: () => onChange(read()),
    onchange: () => void (input.value = String(read() / scale)),
  });
  return input;
}

/** @type {(...parts: Parameters<typeof numberInput>) => HTMLElement} */
export const numberField = (label, ...rest) => field(label, numberInput(label, ...rest));

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const editorPanel = (title, ...children) =>
  h("section.move-form.panel", { "aria-label": title }, h("h3", title), children);

/**
 * @param {Scene} scene
 * @param {string} label
 * @param {() => Schema<"SpaceFleetAction">} action
 */
export const commit = (scene, label, action) =>
  button(label, () => scene.act(action()), { class: "primary", "data-key": "commit" });

/**
 * @param {Scene} scene
 * @param {import("../space-fleet.js").Unit} unit
 * @param {import("./geometry.js").Point} at
 * @returns {string | undefined} What is wrong, if the unit's base would lie on another there.
 */
export function overlap({ view }, unit, { x, y }) {
  const other = view.units.find(
    ({ id, at, radius }) => at && id !== unit.id && Math.hypot(at.x - x, at.y - y) < radius + unit.radius,
  );
  return other && `It would end on ${other.name}.`;
}
