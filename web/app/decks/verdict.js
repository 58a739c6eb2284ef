import { h } from "../core/dom.js";
import { plural } from "../core/text.js";
import { icon } from "../ui/icons.js";

/** Beyond this many cards, a violation is about the deck more than about any one of them. */
const MOST_SINGLED_OUT = 8;

/** @param {Schema<"Verdict">} verdict */
export function verdictBadge({ legal, violations }) {
  const text = legal ? "Legal" : plural(violations.length, "problem");
  return h("span.badge", { class: legal ? "good" : "bad" }, icon(legal ? "check" : "alert"), text);
}

/**
 * The cards that are themselves at fault, unlike those of a zone that has too few, each with the reason.
 * @param {Schema<"Verdict"> | undefined} verdict
 */
export function culprits(verdict) {
  /** @param {Schema<"Violation">} violation */
  const blames = ({ cards, actual, min, max, one_of }) =>
    !one_of && actual >= (min ?? 0) && (!max || cards.length <= MOST_SINGLED_OUT);
  const violations = verdict?.violations.filter(blames) ?? [];
  return new Map(violations.flatMap(({ cards, message }) => cards.map((card) => [card, message])));
}

/**
 * @param {Schema<"Verdict">} verdict
 * @param {Format} format
 * @param {(cards: string[]) => void} pointAt
 */
export function verdictReport({ legal, violations, warnings }, format, pointAt) {
  /** @param {"bad" | "warn"} tone */
  const item =
    (tone) =>
    (/** @type {Schema<"Violation">} */ { code, message, cards }) => {
      const props = { type: "button", "data-key": `${code} ${cards[0]}`, onclick: () => pointAt(cards) };
      const pointer =
        cards.length > 0 &&
        h("button.link", props, cards.length > 1 ? `Show ${cards.length} cards` : "Show card");
      return h("li", { class: tone }, tone === "warn" && h("b", "Advice: "), message, " ", pointer);
    };
  const title = `${legal ? "Legal" : "Not legal"} in ${format.name}`;
  return [
    h("h2.verdict-title", { class: legal ? "good" : "bad" }, icon(legal ? "check" : "alert"), title),
    violations.length + warnings.length > 0 &&
      h("ul.plain.violations", violations.map(item("bad")), warnings.map(item("warn"))),
  ];
}

/**
 * Lights up the lines of some cards, and brings the first into view.
 * @param {HTMLElement} list Its lines have a `data-card`.
 * @param {string[]} cards
 */
export function pointAtLines(list, cards) {
  for (const line of list.querySelectorAll("[data-card]")) {
    line.classList.toggle("pointed", cards.includes(line.getAttribute("data-card") ?? ""));
  }
  const first = list.querySelector(".pointed");
  first?.querySelector("button")?.focus({ preventScroll: true });
  first?.scrollIntoView({ block: "center" });
}
