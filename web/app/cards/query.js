// Searching with typed text and filters together.

import { api } from "../core/api.js";
import { cacheCards } from "../core/catalogue.js";

export const PAGE_SIZE = 48;

/**
 * @typedef {object} Search
 * @property {string} q What the user typed.
 * @property {string} type
 * @property {string} set
 * @property {string} legal A format.
 * @property {Record<string, string>} values A value that the cards must have, by attribute.
 * @property {string} within A query that the cards must match too.
 * @property {string} sort
 * @property {boolean} [owned] Only cards that the user's collection has, or only the others.
 */

/** @typedef {Omit<Schema<"CardPage">, "system">} Page */

/**
 * Where cards are searched.
 * @typedef {(query: { q: string, sort?: string, owned?: boolean, limit: number, cursor?: string }, signal: AbortSignal)
 *   => Promise<Page>} Source
 */

/**
 * @param {string} system
 * @returns {Source}
 */
export const catalogueSource = (system) => (query, signal) =>
  api.get("/cards", { query: { system, ...query }, signal });

/**
 * The first zone that a query asks for.
 * @param {string} query
 * @param {System} system
 */
export function zoneNamedBy(query, { zones }) {
  const [, named] = /(?:^|\s)\(*zone[:=]"?([\w-]+)/i.exec(query) ?? [];
  return zones.find((zone) => zone === named?.toLowerCase());
}

/**
 * A term of the query language.
 * @param {string} field
 * @param {string} value
 */
export function term(field, value) {
  return `${field}:${/^[\w.~-]+$/.test(value) ? value : JSON.stringify(value)}`;
}

/**
 * Without case and accents, as the server compares names.
 * @param {string} text
 */
export function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").trim().toLowerCase();
}

/**
 * The first page of a search, and a way to the others.
 * @param {Source} source
 * @param {Search} search
 * @param {AbortSignal} signal
 * @param {number} [size] The first page's.
 */
export async function searchCards(
  source,
  { q, type, set, legal, values, within, sort, owned },
  signal,
  size = PAGE_SIZE,
) {
  /** @param {{ q: string, limit?: number, cursor?: string }} query */
  const get = async (query) => {
    const page = await source({ sort: sort || undefined, owned, limit: PAGE_SIZE, ...query }, signal);
    cacheCards(page.items);
    return page;
  };
  const filters = [...Object.entries({ type, set, legal }), ...Object.entries(values)].flatMap(
    ([field, value]) => (value ? term(field, value) : []),
  );
  if (within) filters.push(`(${within})`);
  const isMixed = filters.length > 0 && q.trim() !== "";
  const whole = isMixed ? `(${q}) ${filters.join(" ")}` : filters.join(" ") || q;
  // Only the text by itself can be taken for a pasted name, or give an error's true position.
  const [alone, filtered] = await Promise.allSettled([
    isMixed ? get({ q, limit: 1 }) : null,
    get({ q: whole, limit: size }),
  ]);
  if (alone.status === "rejected") throw alone.reason;
  const named = alone.value?.items.find((card) => fold(card.name) === fold(q));
  if (filtered.status === "rejected" && !named) throw filtered.reason;

  /** @param {Page} page */
  const withoutNamed = (page) => ({ ...page, items: page.items.filter((card) => card.id !== named?.id) });
  const first = withoutNamed(
    filtered.status === "fulfilled" ? filtered.value : { items: [], next_cursor: null, total: 0 },
  );
  const items = named ? [named, ...first.items] : first.items;
  return {
    items,
    total: Math.max(first.total, items.length),
    cursor: first.next_cursor,
    more: async (/** @type {string} */ cursor) => withoutNamed(await get({ q: whole, cursor })),
  };
}
