import { select } from "./controls.js";

/** @type {[Schema<"Visibility">, string][]} */
const CHOICES = [
  ["private", "Private: only you"],
  ["unlisted", "Unlisted: anyone with the link"],
  ["public", "Public: listed for everyone"],
];

/**
 * @param {Schema<"Visibility">} value
 * @param {(value: Schema<"Visibility">) => unknown} onChange
 */
export function visibilitySelect(value, onChange) {
  return select(CHOICES, value, (chosen) => onChange(/** @type {Schema<"Visibility">} */ (chosen)));
}
