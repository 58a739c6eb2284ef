import { call, register } from "./harness.js";

/** A deck list from an object of naval slugs and counts. */
export const list = (counts) =>
  Object.entries(counts).map(([slug, count]) => ({ card: `naval.${slug}`, count }));

/** A new user with one saved deck, and the deck's path. */
export async function userWithDeck(details = {}) {
  const user = await register();
  const body = {
    name: "Squadron",
    format: "ensign",
    cards: list({ "gun-punt": 1, "fire-ship": 1 }),
    ...details,
  };
  return { user, path: `/decks/${(await call("POST", "/decks", { user, body })).id}` };
}

export const decksOf = async (user) => (await call("GET", "/decks?mine=true", { user })).items;

/** A public system of units, with one format. */
export async function publishGame(user, id, name, cards, rules = []) {
  const body = {
    name,
    visibility: "public",
    zones: ["main", "side"],
    types: { unit: ["main", "side"] },
    attributes: { cost: "integer" },
  };
  await call("PUT", `/systems/${id}`, { user, body });
  await call("PUT", `/systems/${id}/sets/core`, { user, body: JSON.stringify(cards) });
  await call("PUT", `/formats/${id}`, { user, body: { system: id, name, visibility: "public", rules } });
}
