import { api } from "../core/api.js";
import { getSystem, listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { navigate, setTitle, setUrl } from "../core/router.js";
import { withAccount } from "../ui/sign-in.js";
import { gameLists } from "./lobby/lists.js";
import { newGame } from "./lobby/new-game.js";
import { OPEN_TABLE } from "./open-table/offer.js";
import { loadTable } from "./table/contract.js";

/** @typedef {{ system: Schema<"System">, table: import("./table/contract.js").Offer }} Offering */

/** @param {Visit} visit */
export default async function lobbyPage({ query, signal }) {
  setTitle("Play");
  const id = query.get("deck");
  const [systems, deck] = await Promise.all([
    listSystems(),
    id ? api.get("/decks/{id}", { path: { id }, signal }) : null,
  ]);
  const playable = systems.filter(({ play }) => play);
  // The games that take decks come first, since decks are what the rest of the app is about.
  playable.sort((one, other) => (other.play?.formats.length ?? 0) - (one.play?.formats.length ?? 0));
  const quick = playable.find((system) => system.id === query.get("quick"));
  if (quick) {
    // Neither a reload nor the back button should start another game.
    setUrl("/play");
    quickStart(quick, signal);
  }
  /** @type {Offering[]} */
  const offerings = await Promise.all(
    playable.map(async (system) => ({ system, table: await loadTable(system.id) })),
  );
  // An unlisted game is in no list.
  const wanted = deck?.system ?? query.get("system");
  const unlisted = wanted && !systems.some(({ id }) => id === wanted) ? [await getSystem(wanted)] : [];
  offerings.push(
    ...[...unlisted, ...systems].filter(({ play }) => !play).map((system) => ({ system, table: OPEN_TABLE })),
  );
  return h(
    "div.page",
    h("div.page-head", h("h1", "Play"), h("a.button", { href: "/playtest" }, "Play-test a deck")),
    h("div.lobby", await newGame(offerings, { system: wanted, deck }, signal), gameLists(systems, signal)),
  );
}

/**
 * Goes straight to a game against a bot, with starter decks.
 * @param {Schema<"System">} system
 * @param {AbortSignal} signal
 */
async function quickStart({ id: system, play }, signal) {
  const format = play?.formats[0];
  const start = async () => {
    const starters = format ? await api.get("/decks", { query: { starter: true, format }, signal }) : null;
    const [own, other] = starters?.items.map(({ id }) => id) ?? [];
    /** @type {Schema<"GameInput">} */
    const body = { system, format, seats: [{ deck: own }, { bot: "greedy", deck: other }] };
    return api.post("/games", { body, signal });
  };
  const game = await withAccount(
    { reason: "Pick a name, and your game starts at once.", register: true },
    start,
  );
  if (game) await navigate(`/games/${game.id}`);
}
