import { select } from "../ui/controls.js";

/**
 * The value of `owned` in an address.
 * @param {string | null | undefined} text
 */
export const ownedNamed = (text) => (text === "true" || text === "false" ? text === "true" : undefined);

/**
 * @param {boolean | undefined} owned
 * @param {(owned: boolean | undefined) => unknown} onChange
 */
export function ownedSelect(owned, onChange) {
  return select(
    [
      ["", "Owned or not"],
      ["true", "Owned"],
      ["false", "Not owned"],
    ],
    String(owned ?? ""),
    (text) => onChange(ownedNamed(text)),
    { "aria-label": "In my collection" },
  );
}
