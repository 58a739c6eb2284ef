// What each card does for a deck, as a sentence and as a table.

import { h } from "../../core/dom.js";
import { plural } from "../../core/text.js";

/** @typedef {Schema<"CardImpact">} Impact */

/** A sentence names no more cards than this. */
const MOST_NAMED = 4;

/** @param {number} share A change in win rate. */
export const points = (share) =>
  (share * 100)
    .toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 1 })
    .replace("-", "−");

/** @param {{ low: number, high: number }} interval */
export const pointRange = ({ low, high }) => `${points(low)} to ${points(high)}`;

/**
 * The weakest card, and then those whose intervals overlap its own.
 * @param {Impact[]} impact Greatest first.
 */
const weakest = (impact) => impact.filter(({ low }) => low <= (impact.at(-1)?.high ?? 0)).reverse();

/**
 * Answers "Which card should I cut?".
 * @param {Impact[]} impact Greatest first.
 * @param {(id: string) => string} nameOf
 */
export function cutAdvice(impact, nameOf) {
  const tied = weakest(impact);
  const [least] = tied;
  if (!least || impact.length === 1) return "The deck has no other card to compare this one with.";
  if (tied.length === impact.length)
    return "These games cannot tell the cards apart. Run a longer play-test.";
  if (tied.length === 1)
    return `${nameOf(least.card)} does the least for this deck: ${points(least.effect)} points of win rate.`;
  const names = tied.slice(0, MOST_NAMED).map(({ card }) => nameOf(card));
  if (tied.length > MOST_NAMED) names.push(plural(tied.length - MOST_NAMED, "other card"));
  const list = new Intl.ListFormat("en-GB").format(names);
  return `${list} do the least for this deck, and these games cannot tell them apart.`;
}

/**
 * @param {Impact[]} impact Greatest first.
 * @param {(id: string) => string} nameOf
 */
export function impactTable(impact, nameOf) {
  const tied = weakest(impact);
  const reach = Math.max(...impact.flatMap(({ low, high }) => [-low, high]));
  /** The middle of the scale is no effect. */
  const place = (/** @type {number} */ share) => 0.5 + share / reach / 2;
  /** @param {Impact} line */
  const row = (line) => {
    const { card, effect, low, high } = line;
    const label = `Interval ${pointRange(line)}`;
    const bar = h("span.rate-bar", {
      class: tied.includes(line) ? "series-3" : "series-1",
      style: { "--low": place(low), "--rate": place(effect), "--high": place(high) },
      role: "img",
      "aria-label": label,
      title: label,
    });
    return h(
      "tr",
      h("th", { scope: "row" }, h("a", { href: `/cards/${card}` }, nameOf(card))),
      h("td", h("div", h("span", points(effect)), bar)),
    );
  };
  const heads = ["Card", "Points of win rate"].map((title) => h("th", { scope: "col" }, title));
  return h(
    "section.stack.tight",
    h("h3", "Card by card"),
    h(
      "small",
      "Each game was played again with all of a card's copies replaced by cards that do nothing. Bars are 95% intervals.",
    ),
    h("table.card-rates", h("thead", h("tr", heads)), h("tbody", impact.map(row))),
  );
}
