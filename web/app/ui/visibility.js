import { h } from "../core/dom.js";
import { caption } from "../core/text.js";
import { select } from "./controls.js";
import { notice } from "./states.js";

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

/** @param {{ visibility: Schema<"Visibility">, taken_down?: boolean }} thing */
export function visibilityBadge({ visibility, taken_down }) {
  if (taken_down) return h("span.badge.bad", "Taken down");
  return visibility !== "public" && h("span.badge", caption(visibility));
}

/** @param {{ name: string, taken_down?: boolean } | null | undefined} thing */
export function takenDownNotice(thing) {
  if (!thing?.taken_down) return null;
  return notice(
    "warn",
    `An admin has taken “${thing.name}” down. Only you can see it, and it cannot be shared until an admin lifts that.`,
  );
}
