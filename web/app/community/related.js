// The decks that a deck leads on to.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { idsOf } from "../decks/list.js";
import { deckTiles, tilesOf } from "../decks/tiles.js";
import { pager } from "../ui/pager.js";

const SHOWN = 4;

/**
 * @param {Deck} deck
 * @param {AbortSignal} signal
 */
export async function relatedDecks(deck, signal) {
  const request = { path: { id: deck.id }, signal };
  /** @param {string} [cursor] */
  const loadForks = (cursor) => api.get("/decks/{id}/forks", { ...request, query: { limit: SHOWN, cursor } });
  const [forks, similar] = await Promise.all([
    loadForks(),
    api.get("/decks/{id}/similar", { ...request, query: { limit: SHOWN } }),
  ]);
  const own = new Set(idsOf(deck.cards));
  const overlap = (/** @type {Deck} */ other) =>
    `Has ${new Set(idsOf(other.cards).filter((id) => own.has(id))).size} of these ${own.size} cards`;
  const others = similar.items.filter(({ id }) => !forks.items.some((fork) => fork.id === id));
  const [forkTiles, similarTiles] = await Promise.all([
    deckTiles(forks.items, overlap),
    deckTiles(others, overlap),
  ]);
  const append = async (/** @type {Deck[]} */ decks) => forkTiles.append(...(await tilesOf(decks, overlap)));
  return h(
    "div.stack",
    forks.items.length > 0 && section("Forks", forkTiles, pager(forks.next_cursor, loadForks, append)),
    others.length > 0 && section("Similar decks", similarTiles),
  );
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
function section(title, ...content) {
  return h("section.stack.tight", { "aria-label": title }, h("h2", title), content);
}
