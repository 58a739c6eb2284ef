// Chooses a card that decks have to hold, to lack or to be led by.

import { api } from "../core/api.js";
import { cacheCards } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { button, select } from "../ui/controls.js";

const TYPING_PAUSE_MS = 120;

/** @typedef {"card" | "without" | "leader"} Relation */

/** @type {[Relation, string][]} */
export const RELATIONS = [
  ["card", "With"],
  ["without", "Without"],
  ["leader", "Led by"],
];

/**
 * @param {System[]} systems
 * @param {(relation: Relation, card: Card) => void} onChosen
 * @param {AbortSignal} signal
 */
export function cardFilter(systems, onChosen, signal) {
  const relation = select(RELATIONS, "card", undefined, { "aria-label": "How the card counts" });
  const input = h("input.grow", {
    type: "search",
    maxlength: 200,
    placeholder: "A card's name",
    "aria-label": "Filter by a card",
    autocomplete: "off",
  });
  const games = select(
    systems.map(({ id, name }) => [id, `in ${name}`]),
    "naval",
    () => complete(),
    { "aria-label": "The card's game" },
  );
  const matches = h("div.chips.matches", { role: "group", "aria-label": "Matching cards" });
  let fixedSystem = "";

  /** @param {Card} card */
  const choose = (card) => {
    input.value = "";
    fill(matches);
    input.focus();
    onChosen(/** @type {Relation} */ (relation.value), card);
  };
  const complete = latest(async (signal) => {
    const query = { system: fixedSystem || games.value, q: input.value.trim(), limit: 8 };
    if (!query.q) return fill(matches);
    const { items } = await api.get("/cards/autocomplete", { query, signal });
    cacheCards(items);
    const choices = items.map((card) => button(card.name, () => choose(card)));
    fill(matches, choices.length ? choices : h("small", "No card has that name."));
  }, signal);
  input.addEventListener("input", () => complete(TYPING_PAUSE_MS));
  input.addEventListener("keydown", async ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing) return;
    await complete();
    matches.querySelector("button")?.click();
  });
  return {
    element: h("div.row.grow.card-filter", relation, input, games, matches),
    /** @param {string} system The one that the other filters are in, if they are in one. */
    setSystem(system) {
      fixedSystem = system;
      games.hidden = system !== "";
    },
  };
}
