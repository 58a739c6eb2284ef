// A menu for each attribute that has few values, with how many cards have each.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { caption } from "../core/text.js";
import { field, select } from "../ui/controls.js";
import { attributeText } from "./facts.js";

/** The API counts an attribute's 100 commonest values, so with that many the list may be cut short. */
const MOST_VALUES = 99;
const LONGEST_VALUE = 60;

/**
 * @param {System} system
 * @param {Record<string, string>} chosen By attribute.
 * @param {(name: string, value: string) => void} onChange
 */
export async function valueFilters({ id, fields }, chosen, onChange) {
  const { items } = await api.get("/systems/{id}/fields", { path: { id } });
  const usable = items.filter(
    ({ name, attribute, counts }) =>
      attribute &&
      // The editor's candidates cannot be searched by a private attribute.
      !fields[name]?.private &&
      counts.length > 0 &&
      counts.length <= MOST_VALUES &&
      counts.every(({ value }) => String(value).length <= LONGEST_VALUE),
  );
  const menus = usable.map(({ name, label, counts }) => {
    const inOrder = counts.toSorted((a, b) =>
      typeof a.value === "number" && typeof b.value === "number"
        ? a.value - b.value
        : String(a.value).localeCompare(String(b.value)),
    );
    /** @type {[string, string][]} */
    const options = inOrder.map(({ value, count }) => [String(value), `${attributeText(value)} (${count})`]);
    return field(
      label ?? caption(name),
      select([["", "Any"], ...options], chosen[name], (value) => onChange(name, value)),
    );
  });
  return menus.length
    ? h("div.value-filters", menus)
    : h("p.muted", "These cards have no attribute to filter by.");
}
