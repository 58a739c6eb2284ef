import { getFormat, lookUpCards } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { plainWords } from "../core/errors.js";
import { plural } from "../core/text.js";
import { icon } from "../ui/icons.js";

/** A total over its limit highlights its cards only if there are at most this many. */
const MOST_HIGHLIGHTED = 8;

/** @param {Schema<"Verdict">} verdict */
export function verdictBadge({ legal, violations }) {
  const text = legal ? "Legal" : plural(violations.length, "problem");
  return h("span.badge", { class: legal ? "good" : "bad" }, icon(legal ? "check" : "alert"), text);
}

/**
 * The cards to highlight, each with its violation's message. A total that is too low highlights none.
 * @param {Schema<"Verdict"> | undefined} verdict
 */
export function cardsAtFault(verdict) {
  /** @param {Schema<"Violation">} violation */
  const blames = ({ cards, actual, min, max, one_of }) =>
    !one_of && actual >= (min ?? 0) && (!max || cards.length <= MOST_HIGHLIGHTED);
  const violations = verdict?.violations.filter(blames) ?? [];
  return new Map(
    violations.flatMap(({ cards, message }) => cards.map((card) => [card, plainWords(message)])),
  );
}

/**
 * @param {Schema<"Verdict">} verdict
 * @param {Pick<Format, "name">} format
 * @param {(cards: string[]) => void} [highlight]
 */
export function verdictReport({ legal, violations, warnings, format: formatId }, format, highlight) {
  /** @param {"bad" | "warn"} tone */
  const item =
    (tone) =>
    (/** @type {Schema<"Violation">} */ { code, message, cards, rule }) => {
      const props = { type: "button", "data-key": `${code} ${cards[0]}`, onclick: () => highlight?.(cards) };
      const pointer =
        highlight &&
        cards.length > 0 &&
        h("button.link", props, cards.length > 1 ? `Show ${cards.length} cards` : "Show card");
      return h(
        "li",
        { class: tone },
        tone === "warn" && h("b", "Advice: "),
        plainWords(message),
        " ",
        pointer,
        rule && ruleSource(rule, formatId),
      );
    };
  const title = `${legal ? "Legal" : "Not legal"} in ${format.name}`;
  return [
    h("h2.verdict-title", { class: legal ? "good" : "bad" }, icon(legal ? "check" : "alert"), title),
    violations.length + warnings.length > 0 &&
      h("ul.plain.violations", violations.map(item("bad")), warnings.map(item("warn"))),
  ];
}

/**
 * Says where a rule is written: in the deck's format, in one that it extends, or on a card.
 * @param {Schema<"RuleSource">} rule
 * @param {string} judgedIn The deck's format.
 */
function ruleSource({ format, card, pointer }, judgedIn) {
  const label = `Rule ${Number(pointer.split("/").at(-1)) + 1}`;
  const element = h("small.rule-source", label);
  /**
   * @param {string} id It stands for the name if that cannot be loaded.
   * @param {Promise<{ name: string } | undefined>} holder
   */
  const showHolder = async (id, holder) =>
    fill(element, `${label} of ${(await holder.catch(() => null))?.name ?? id}`);
  if (card)
    showHolder(
      card,
      lookUpCards([card]).then((cards) => cards.get(card)),
    );
  else if (format && format !== judgedIn) showHolder(format, getFormat(format));
  return element;
}

/**
 * Highlights the lines of some cards, and scrolls to the first.
 * @param {HTMLElement} list Its lines have a `data-card`.
 * @param {string[]} cards
 */
export function highlightLines(list, cards) {
  for (const line of list.querySelectorAll("[data-card]")) {
    line.classList.toggle("pointed", cards.includes(line.getAttribute("data-card") ?? ""));
  }
  const first = list.querySelector(".pointed");
  first?.querySelector("button")?.focus({ preventScroll: true });
  first?.scrollIntoView({ block: "center" });
}
