// Systems, formats and cards, fetched once and shared between pages.

import { api, getAll } from "./api.js";
import { onUserChange, username } from "./session.js";

/** How often the cache is cleared, so that edits to cards and formats show. */
const LIFETIME_MS = 5 * 60_000;
const LONGEST_LOOKUP = 1000;

/** @type {Map<string, Promise<any>>} */
const answers = new Map();

/**
 * @template T
 * @param {string} key
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
function cached(key, load) {
  const answer = answers.get(key) ?? load();
  if (!answers.has(key)) answer.catch(() => answers.delete(key));
  answers.set(key, answer);
  return answer;
}

/** Call it after publishing. */
export function clearCatalogueCache() {
  answers.clear();
}

onUserChange(clearCatalogueCache);
setInterval(clearCatalogueCache, LIFETIME_MS);

export const listSystems = () => cached("systems", () => getAll("/systems"));

/** @param {string} id */
export const getSystem = (id) => cached(`system ${id}`, () => api.get("/systems/{id}", { path: { id } }));

/** The user's parts in systems that others own. */
export const listMemberships = () =>
  cached("memberships", async () => (username() ? getAll("/me/memberships") : []));

/**
 * @param {System} system
 * @returns {Promise<"owner" | Schema<"MemberRole"> | undefined>}
 */
export async function roleIn({ id, owner }) {
  if (owner === null) return undefined;
  return owner === username() ? "owner" : (await listMemberships()).find(({ system }) => system === id)?.role;
}

/**
 * Whether the user may change a system, and its owner's sets and formats.
 * @param {System} system
 */
export const maintains = async (system) => ["owner", "maintainer"].includes((await roleIn(system)) ?? "");

/** @param {string} [system] */
export const listFormats = (system) =>
  cached(`formats ${system ?? ""}`, () => getAll("/formats", { query: { system } }));

/** @param {string} id */
export const getFormat = (id) => cached(`format ${id}`, () => api.get("/formats/{id}", { path: { id } }));

/** @param {string} id */
export const listSets = (id) => cached(`sets ${id}`, () => getAll("/systems/{id}/sets", { path: { id } }));

/**
 * All of a system's own cards by id, for a game's table. Fan cards are not among them: ask `getCard`.
 * @param {string} system
 */
export const cardsOfSystem = (system) =>
  cached(`cards ${system}`, async () => {
    const cards = await getAll("/cards", { query: { system } });
    return new Map(cards.map((card) => [card.id, card]));
  });

/** @param {string} id */
export const getCard = (id) => cached(`card ${id}`, () => api.get("/cards/{id}", { path: { id } }));

/** @param {string} cardId */
export const systemOf = (cardId) => cardId.slice(0, cardId.indexOf("."));

/**
 * Adds cards from another request, such as a search, to the cache.
 * @param {Card[]} cards
 */
export function cacheCards(cards) {
  for (const card of cards) answers.set(`card ${card.id}`, Promise.resolve(card));
}

/**
 * Cards by id. Those not in the cache are fetched in batches. One that does not exist is left out.
 * @param {string[]} ids
 * @returns {Promise<Map<string, Card>>}
 */
export async function lookUpCards(ids) {
  const wanted = [...new Set(ids)];
  const missing = wanted.filter((id) => !answers.has(`card ${id}`));
  const hits = wanted.flatMap((id) => answers.get(`card ${id}`)?.catch(() => []) ?? []);
  // The API limits the systems and the ids in one lookup.
  const batches = [
    ...Map.groupBy(missing, (id, index) => `${systemOf(id)} ${Math.floor(index / LONGEST_LOOKUP)}`).values(),
  ];
  const found = await Promise.all(batches.map((ids) => api.post("/cards/lookup", { body: { ids } })));
  const fetched = found.flatMap(({ items }) => items);
  cacheCards(fetched);
  return new Map([...fetched, ...(await Promise.all(hits)).flat()].map((card) => [card.id, card]));
}
