import { lookUpCards } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { idsOf } from "./list.js";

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
