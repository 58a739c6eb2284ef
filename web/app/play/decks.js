// The decks that a user may bring to a table.

import { getAll } from "../core/api.js";
import { listFormats, listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";

/** The formats that can be played, system by system and simplest first. */
export async function playableFormats() {
  const [systems, formats] = await Promise.all([listSystems(), listFormats()]);
  const builtIn = systems.flatMap(({ play }) => play?.formats ?? []);
  /** @param {Schema<"Format">} format */
  const rank = ({ id }) => builtIn.indexOf(id) + 1 || builtIn.length + 1;
  return formats.filter(({ playable_as }) => playable_as).sort((one, other) => rank(one) - rank(other));
}

/**
 * The user's own decks and the starter decks that suit a format, those built for it first.
 * @param {Schema<"Format">} format
 * @param {Schema<"Deck"> | null} [wanted] A deck to offer even if it is illegal, so that the refusal can say why.
 */
export async function decksFor({ id, system, playable_as }, wanted) {
  const lists = await Promise.all([
    username() ? getAll("/decks", { query: { mine: true, system } }) : [],
    getAll("/decks", { query: { starter: true, system } }),
  ]);
  /** @param {Schema<"Deck">} deck */
  const suits = ({ format, verdict, starter }) =>
    format === id ? verdict.legal : verdict.legal_in.includes(starter ? (playable_as ?? id) : id);
  const found = lists.flat().filter((deck) => suits(deck) && deck.id !== wanted?.id);
  found.sort((one, other) => Number(other.format === id) - Number(one.format === id));
  return wanted?.system === system ? [wanted, ...found] : found;
}

/**
 * @param {Schema<"Deck">[]} decks
 * @param {string | undefined} value
 * @param {(id: string) => void} [onChange]
 * @param {Props} [props]
 */
export function deckSelect(decks, value, onChange, props) {
  const groups = Map.groupBy(decks, ({ starter, author }) =>
    starter ? "Starter decks" : author === username() ? "Your decks" : "Shared decks",
  );
  /** @type {HTMLSelectElement} */
  const control = h(
    "select",
    { required: true, onchange: () => onChange?.(control.value), ...props },
    [...groups].map(([label, group]) =>
      h(
        "optgroup",
        { label },
        group.map(({ id, name }) => h("option", { value: id, selected: id === value }, name)),
      ),
    ),
  );
  return control;
}
