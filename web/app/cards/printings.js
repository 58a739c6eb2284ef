// A card's printings, its back face and its rulings.

import { h } from "../core/dom.js";
import { calendarDay, releaseWords } from "../core/text.js";
import { attributeText } from "./facts.js";
import { richText } from "./rich-text.js";

/** @typedef {Card["printings"][number]} Printing */

/**
 * A card's sets, each with a button that shows its printing where there are several.
 * @param {Card} card
 * @param {{ sets: Schema<"CardSet">[], shown: Printing | undefined, searchUrl: (search: object) => string }} page
 * @param {(printing: Printing) => unknown} show
 */
export function printingList({ printings }, { sets, shown, searchUrl }, show) {
  const items = printings.map((printing) => {
    const set = sets.find(({ id }) => id === printing.set);
    const name = set?.name ?? printing.set;
    const { artist, illustrator } = printing.attributes ?? {};
    const details = [
      printing.number && `no. ${printing.number}`,
      attributeText(artist ?? illustrator),
      set && releaseWords(set),
    ];
    const props = {
      type: "button",
      "aria-label": `Show the printing in ${name}`,
      "aria-pressed": printing === shown,
      "data-key": `printing ${printing.set}`,
      onclick: () => show(printing),
    };
    return h(
      "li.row",
      printings.length > 1 && h("button.small", props, printing === shown ? "Shown" : "Show"),
      h(
        "span",
        h("a", { href: searchUrl({ set: printing.set }) }, name),
        details.filter(Boolean).map((detail) => `, ${detail}`),
      ),
    );
  });
  return h("ul.plain.stack.tight.printings", items);
}

/**
 * @param {Schema<"Ruling">[]} rulings
 * @param {System} system
 */
export function rulingList(rulings, system) {
  const items = rulings.map(({ date, text }) =>
    h("li.prose", h("time.muted", { datetime: date }, calendarDay(date)), " ", richText(text, system)),
  );
  return h("ul.plain.stack.tight", items);
}
