// Searches, validates, saves a deck and starts a game, through a client generated from the OpenAPI document.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./quarterdeck.js";

const api = createClient<paths>({ baseUrl: process.env.QUARTERDECK_URL ?? "http://127.0.0.1:8080" });

function ok<T>({ data, error }: { data?: T; error?: components["schemas"]["Problem"] }): T {
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

const found = ok(await api.GET("/api/v1/cards", { params: { query: { q: "type:ship rank<=2", limit: 5 } } }));
const list = { format: "ensign", cards: found.items.map((card) => ({ card: card.id, count: 3 })) };

const verdict = ok(await api.POST("/api/v1/decks/validate", { body: list }));
assert.equal(verdict.legal, false);
for (const violation of verdict.violations) console.log(violation.message);
const { cards } = ok(await api.POST("/api/v1/decks/repair", { body: list }));

const account = { username: `editor-${Date.now()}`, password: crypto.randomUUID() };
const { access_token } = ok(await api.POST("/api/v1/auth/register", { body: account }));
const headers = { Authorization: `Bearer ${access_token}` };

const body = { name: "Light squadron", format: "ensign", cards };
const deck = ok(await api.POST("/api/v1/decks", { headers, body }));
assert.equal(deck.verdict.legal, true);

const seats = [{ deck: deck.id }, { bot: "greedy" as const, deck: "ensign-iron-wall" }];
const game = ok(
  await api.POST("/api/v1/games", { headers, body: { system: "naval", format: "ensign", seats } }),
);
assert(game.view?.system === "naval");
console.log(`Game ${game.id} is ${game.status}; your hand is ${game.view.players[0].hand?.join(", ")}.`);
