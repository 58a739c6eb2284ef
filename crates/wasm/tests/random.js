// Seeded lists, queries and files for a system.

/** @import { Catalogue, DeckEntry } from "../dist/node.js" */

/**
 * @param {Catalogue} catalogue
 * @param {{ format: string, cards: DeckEntry[] }[]} samples Legal decks, near which the verdicts are most varied.
 */
export function generator(catalogue, samples) {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (items) => items[below(items.length)];
  const several = (most, make) => Array.from({ length: below(most + 1) }, make);
  const cards = JSON.parse(catalogue.save()).items;
  const { zones, attributes } = catalogue.system;

  const entry = () => ({
    card: below(60) ? pick(cards).id : "no.such-card",
    count: 1 + below(below(10) ? 3 : 40),
    ...(below(6) === 0 && { zone: pick([...zones, "attic"]) }),
    ...(below(6) === 0 && { category: pick(["Early", "Späte", "Sideboard"]) }),
  });

  function list() {
    if (below(4) === 0) return { format: pick(catalogue.formats).id, cards: several(30, entry) };
    const sample = pick(samples);
    const isWhole = below(2) === 0;
    return {
      format: sample.format,
      cards: [...sample.cards.filter(() => isWhole || below(10)), ...several(2, entry)],
    };
  }

  const word = () => pick(pick(cards).name.split(" "));
  function term() {
    const card = pick(cards);
    const attribute = pick([...Object.keys(attributes), "colour"]);
    const value = JSON.stringify([card.attributes[attribute] ?? 1].flat()[0] ?? "");
    const terms = [
      word(),
      `type:${card.type}`,
      `legal:${pick(catalogue.formats).id}`,
      `set:${pick(catalogue.sets).id}`,
      `${attribute}:${value}`,
      `${attribute}${pick(["<", ">=", "!="])}${value}`,
    ];
    return pick(["", "", "-"]) + pick(terms);
  }

  return {
    pick,
    list,
    search: () => ({
      q: several(2, term).join(pick([" ", " or "])),
      sort: pick(["", "-name", "type", ...Object.keys(attributes)]),
      limit: 1 + below(8),
    }),
    /** A word with one letter left out. */
    typo: () => [...word()].toSpliced(below(8), 1).join(""),
    /** A file with one character left out. */
    damage: (text) => [...text].toSpliced(below(text.length + 1), 1).join(""),
  };
}
