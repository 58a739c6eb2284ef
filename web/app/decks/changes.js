import { getFormat, lookUpCards } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { caption } from "../core/text.js";
import { idsOf } from "./list.js";
import { lineChanges } from "./notes.js";

/** @typedef {Pick<Deck, "name" | "description" | "tags" | "format"> & Partial<Pick<Deck, "visibility">>} Details */

/**
 * The cards added and removed, by name.
 * @param {{ add: Entry[], remove: Entry[] }} changes
 */
export async function changeList({ add, remove }) {
  const cards = await lookUpCards(idsOf([...add, ...remove]));
  /**
   * @param {Entry[]} entries
   * @param {string} sign
   * @param {string} tone
   */
  const lines = (entries, sign, tone) =>
    entries.map(({ card, count, zone }) =>
      h(
        "li",
        { class: tone },
        h("b", `${sign}${count}`),
        " ",
        cards.get(card)?.name ?? card,
        zone && h("small", ` (${zone})`),
      ),
    );
  if (!add.length && !remove.length) return h("p.muted", "The cards are the same.");
  return h("ul.plain.changes", lines(remove, "−", "bad"), lines(add, "+", "good"));
}

/**
 * What differs besides the cards.
 * @param {Details} from
 * @param {Details} to
 */
export async function detailChanges(from, to) {
  const formatName = (/** @type {string} */ id) =>
    getFormat(id).then(
      ({ name }) => name,
      () => id,
    );
  /**
   * @param {string} label
   * @param {string} before
   * @param {string} after
   */
  const replaced = (label, before, after) =>
    before !== after && h("li", `${label}: `, h("del.muted", before), " → ", h("ins", after));
  /**
   * @param {boolean} isAdded
   * @param {string} label
   * @param {string} text
   */
  const signed = (isAdded, label, text) =>
    h("li", { class: isAdded ? "good" : "bad" }, h("b", isAdded ? "+" : "−"), h("small", `${label} `), text);
  const notes = lineChanges(from.description, to.description).filter(({ change }) => change !== "kept");
  const items = [
    replaced("Name", from.name, to.name),
    replaced("Format", await formatName(from.format), await formatName(to.format)),
    from.visibility && to.visibility && replaced("Sharing", caption(from.visibility), caption(to.visibility)),
    ...from.tags.filter((tag) => !to.tags.includes(tag)).map((tag) => signed(false, "Tag", tag)),
    ...to.tags.filter((tag) => !from.tags.includes(tag)).map((tag) => signed(true, "Tag", tag)),
    ...notes.map(({ change, line }) => signed(change === "added", "Notes", line)),
  ];
  return items.some(Boolean) && h("ul.plain.changes.of-details", items);
}
