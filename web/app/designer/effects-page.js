// Explains a playable system's effects by its own cards, so that the page is never out of date.

import { cardUrl } from "../cards/facts.js";
import { cardsOfSystem, getSystem } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { caption, plural } from "../core/text.js";
import { field, select } from "../ui/controls.js";
import { emptyState } from "../ui/states.js";
import { formatJson } from "./format/json.js";
import { isObject } from "./merge.js";
import { heading } from "./parts.js";

/** The fields that say what kind of effect or step an object is. */
const TAGS = ["kind", "type"];
const MOST_EXAMPLES = 6;

/** @param {Visit} visit */
export default async function effectsPage({ params: { system: id = "" } }) {
  const [system, cards] = await Promise.all([getSystem(id), cardsOfSystem(id)]);
  const vocabulary = vocabularyOf([...cards.values()]);
  if (!vocabulary.size) return emptyState("No effects", "This game's cards have text, and no effects.");
  const words = [...vocabulary.keys()].sort();
  const detail = h("div.stack");
  /** @param {string} word */
  const show = (word) => {
    const { uses = [], cards = [] } = vocabulary.get(word) ?? {};
    const simplest = [...new Set(cards)].sort((a, b) => a.text.length - b.text.length);
    fill(
      detail,
      fieldTable(uses),
      h("h2", `Used by ${plural(simplest.length, "card")}`),
      simplest.slice(0, MOST_EXAMPLES).map(example),
    );
  };
  show(words[0] ?? "");
  return h(
    "div.page.narrow",
    heading("Card effects", system),
    h(
      "p",
      "What a card does in a game is data: a JSON list in its sheet's ",
      h("code", "effects"),
      " column. The card's text is written from it, so leave ",
      h("code", "text"),
      " out. Copy the effects of a card that is like yours and change them. An upload checks them before anything is published, and lists the words that it takes in place of a wrong one.",
    ),
    field(
      "Effect or step",
      select(
        words.map((word) => [word, caption(word)]),
        null,
        show,
      ),
    ),
    detail,
  );
}

/**
 * Each kind of effect or step, with its uses and the cards that they are on.
 * @param {Card[]} cards
 */
function vocabularyOf(cards) {
  /** @type {Map<string, { uses: Record<string, unknown>[], cards: Card[] }>} */
  const vocabulary = new Map();
  for (const card of cards)
    for (const use of objectsIn(card.effects)) {
      const word = TAGS.map((tag) => use[tag]).find((value) => typeof value === "string");
      if (!word) continue;
      const entry = vocabulary.get(word) ?? { uses: [], cards: [] };
      entry.uses.push(use);
      entry.cards.push(card);
      vocabulary.set(word, entry);
    }
  return vocabulary;
}

/**
 * @param {unknown} value
 * @returns {Record<string, any>[]}
 */
function objectsIn(value) {
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  return isObject(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : [];
}

/** @param {Record<string, unknown>[]} uses */
function fieldTable(uses) {
  const names = new Set(uses.flatMap(Object.keys).filter((name) => !TAGS.includes(name)));
  const rows = [...names].map((name) => {
    const values = new Set(uses.flatMap((use) => JSON.stringify(use[name]) ?? []));
    const shortest = [...values].sort((a, b) => a.length - b.length).slice(0, MOST_EXAMPLES);
    return h(
      "tr",
      h("th", { scope: "row" }, h("code", name)),
      h(
        "td",
        h(
          "div.row.values-in-use",
          shortest.map((value) => h("code", value)),
        ),
      ),
    );
  });
  const head = h("tr", h("th", { scope: "col" }, "Field"), h("th", { scope: "col" }, "Values in use"));
  return rows.length > 0 && h("div.panel.scrolls", h("table", h("thead", head), h("tbody", rows)));
}

/** @param {Card} card */
function example({ id, name, type, text, effects }) {
  return h(
    "article.panel.stack.tight",
    h("p", h("a", { href: cardUrl(id) }, h("b", name)), " ", h("small", caption(type))),
    h("p.prose", text),
    h("pre.listing.effects", formatJson(effects)),
  );
}
