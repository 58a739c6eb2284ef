import { api, isRefusal } from "../core/api.js";
import { getFormat, getSystem, lookUpCards } from "../core/catalogue.js";
import { idsOf } from "./list.js";

/**
 * A deck, at the revision that an address asks for or else at its newest.
 * @param {string} id
 * @param {Pick<Visit, "query" | "signal">} visit
 */
export function fetchDeck(id, { query, signal }) {
  const revision = Number(query.get("revision"));
  return revision
    ? api.get("/decks/{id}/revisions/{revision}", { path: { id, revision }, signal })
    : api.get("/decks/{id}", { path: { id }, signal });
}

/**
 * A deck's format, system and cards. If they have been hidden from its owner, they are as they last were.
 * @param {Deck} deck
 * @param {AbortSignal} signal
 */
export async function fetchCatalogueOf(deck, signal) {
  try {
    const [format, system, cards] = await Promise.all([
      getFormat(deck.format),
      getSystem(deck.system),
      lookUpCards(idsOf(deck.cards)),
    ]);
    return { format, system, cards, isHidden: false };
  } catch (error) {
    if (!isRefusal(error, 404)) throw error;
    const request = { path: { id: deck.id }, query: { revision: deck.revision }, signal };
    const kept = await api.get("/decks/{id}/catalogue", request);
    return { ...kept, cards: new Map(kept.cards.map((card) => [card.id, card])), isHidden: true };
  }
}
