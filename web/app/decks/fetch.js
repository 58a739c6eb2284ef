import { api } from "../core/api.js";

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
