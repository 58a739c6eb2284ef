import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { pager } from "../ui/pager.js";
import { deckTiles, tilesOf } from "./tiles.js";

const PAGE_SIZE = 24;

/** @typedef {NonNullable<ApiOptions<"/decks", "get">["query"]>} DeckSearch */

/** @type {[NonNullable<DeckSearch["sort"]>, string][]} */
export const SORTS = [
  ["updated", "Recently saved"],
  ["created", "Newest"],
  ["likes", "Most liked"],
];

/**
 * The sort that an address names, if it names one.
 * @param {string | null | undefined} name
 */
export const sortNamed = (name) => SORTS.find(([sort]) => sort === name)?.[0];

/**
 * The decks that a search finds, a page at a time; or null if there are none.
 * @param {DeckSearch} search
 * @param {AbortSignal} signal
 */
export async function deckResults(search, signal) {
  /** @param {string} [cursor] */
  const load = (cursor) => api.get("/decks", { query: { ...search, limit: PAGE_SIZE, cursor }, signal });
  const { items, next_cursor } = await load();
  if (!items.length && !next_cursor) return null;
  const tiles = await deckTiles(items);
  const append = async (/** @type {Deck[]} */ decks) => tiles.append(...(await tilesOf(decks)));
  return [
    !items.length &&
      h("p.muted", "None among the first decks. Choose a game to search all of its decks at once."),
    tiles,
    pager(next_cursor, load, append, { restoresPages: true }),
  ];
}
