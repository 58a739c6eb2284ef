// How much cards are played, as bar charts.

import { cardUrl } from "../cards/facts.js";
import { previewOnHover } from "../cards/hover.js";
import { api } from "../core/api.js";
import { lookUpCards } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { percent, plural } from "../core/text.js";
import { deferred } from "../ui/states.js";

const PLAYED_WITH = 10;
/** Each takes a request. */
const MOST_FORMATS = 12;

/**
 * One row of a chart.
 * @param {Child} label
 * @param {number} decks
 * @param {number} of
 */
function bar(label, decks, of) {
  const share = of ? decks / of : 0;
  return h(
    "li.bar",
    label,
    h("span.track", { style: { "--share": share }, "aria-hidden": true }),
    h("b", share > 0 && share < 0.005 ? "<1%" : percent(share)),
    h("small", plural(decks, "deck")),
  );
}

/**
 * @param {string} title
 * @param {Schema<"CardTally">[]} tallies
 * @param {number} of
 * @param {(card: string) => string} [urlOf]
 */
export async function cardBars(title, tallies, of, urlOf = cardUrl) {
  const cards = await lookUpCards(tallies.map(({ card }) => card));
  const rows = tallies.map(({ card: id, decks }) => {
    const card = cards.get(id);
    const link = h("a.truncate", { href: urlOf(id) }, card?.name ?? id);
    if (card) previewOnHover(link, card);
    return bar(link, decks, of);
  });
  return h("ol.plain.bars", { "aria-label": title }, rows);
}

/**
 * A card's share of each format, and what it is played with in one of them.
 * @param {Card} card
 * @param {Format[]} formats
 * @param {AbortSignal} signal
 */
export async function cardUsage({ id, legal_in }, formats, signal) {
  const asked = formats.filter((format) => legal_in.includes(format.id) || id.includes("~"));
  /** @param {Format} format */
  const load = async (format) => {
    const query = { format: format.id, limit: PLAYED_WITH };
    return { format, ...(await api.get("/cards/{id}/usage", { path: { id }, query, signal })) };
  };
  const usages = (await Promise.all(asked.slice(0, MOST_FORMATS).map(load))).filter(({ of }) => of > 0);
  let [chosen] = usages.toSorted((a, b) => b.decks - a.decks);
  if (!chosen?.decks) return null;

  const companions = deferred(async () => {
    if (!chosen) return null;
    const { format, decks, played_with } = chosen;
    const title = `Played with it in ${format.name}`;
    const all = h("a", { href: `/formats/${format.id}` }, `Most played in ${format.name}`);
    return h(
      "div.stack.tight",
      h("h3", title),
      played_with.length ? await cardBars(title, played_with, decks) : h("p.muted", "Nothing yet."),
      h("p", all),
    );
  });
  /** @type {HTMLButtonElement[]} */
  const choices = usages.map((usage, index) => {
    const onclick = () => {
      chosen = usage;
      choices.forEach((choice, place) => (choice.ariaPressed = String(place === index)));
      companions.refresh();
    };
    return h("button.link", { type: "button", "aria-pressed": usage === chosen, onclick }, usage.format.name);
  });
  const shares = usages.map(({ decks, of }, index) => bar(choices[index], decks, of));
  return h(
    "section.stack",
    { "aria-label": "Usage" },
    h("h2", "How it is played"),
    h(
      "div.columns.panel.usage",
      h("div.stack.tight", h("h3", "Share of legal public decks"), h("ul.plain.bars", shares)),
      companions,
    ),
  );
}
