// A table that has not started.

import { api, isRefusal } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { navigate } from "../../core/router.js";
import { username } from "../../core/session.js";
import { caption } from "../../core/text.js";
import { button, copyField, form } from "../../ui/controls.js";
import { signIn } from "../../ui/sign-in.js";
import { deckField, deckOffers, tableFormat } from "../decks.js";
import { duration, isInvited, ownSeats, seatName } from "../seats.js";

/**
 * @param {Schema<"Game">} game
 * @param {import("../table/contract.js").Offer} table
 * @param {() => void} refresh
 */
export async function waitingRoom(game, table, refresh) {
  const path = { id: game.id };
  const isSeated = ownSeats(game).length > 0;
  const isCreator = game.creator === username();
  const vacancy = game.seats.findIndex(({ open, invite }) =>
    isInvited(game) ? invite === username() : open,
  );
  /** @param {"/games/{id}/cancel" | "/games/{id}/decline"} route */
  const leave = async (route) => {
    await api.post(route, { path });
    await navigate("/play");
  };
  const seats = game.seats.map(({ open, invite, deck }, seat) =>
    h(
      "li.row.spread",
      h("span", h("b", seatName(game, seat)), deck && h("small", ` with ${deck.name}`)),
      open
        ? h("span.badge", "Waiting")
        : invite
          ? h("span.badge.warn", "Invited")
          : h("span.badge.good", "Ready"),
    ),
  );
  const options = Object.entries(game.options ?? {}).filter(([, value]) => value && String(value));
  const terms = [
    game.turn_seconds ? `${duration(game.turn_seconds)} for each move` : "No clock",
    ...options.map(([name, value]) => `${caption(name)}: ${String(value).replaceAll("_", " ")}`),
  ];
  return h(
    "section.panel.stack.waiting-room",
    h("h2", game.rematch_of ? "Rematch: waiting for players" : "Waiting for players"),
    h(
      "div.row",
      terms.map((term) => h("span.badge", term)),
    ),
    h("ul.plain.stack.tight", seats),
    !isSeated &&
      vacancy >= 0 &&
      (await joinForm(game, table.bringsDeck?.(vacancy, game.options) ?? true, refresh)),
    isSeated && [
      h("p.muted", "The game starts as soon as every seat is taken. Send this link to your guests."),
      h("p.muted", "You need not wait here: any page of this site tells you when the game begins."),
      copyField("Link to this table", location.href),
    ],
    isCreator
      ? button("Cancel the table", () => leave("/games/{id}/cancel"), { class: "danger" })
      : (isSeated || isInvited(game)) &&
          button(isSeated ? "Leave the table" : "Decline", () => leave("/games/{id}/decline")),
  );
}

/**
 * @param {Schema<"Game">} game
 * @param {boolean} bringsDeck
 * @param {() => void} refresh
 */
async function joinForm(game, bringsDeck, refresh) {
  // Signing in builds the page anew, with the user's own decks to choose from.
  if (!username())
    return button("Sign in to take a seat", () => signIn({ reason: "A seat is kept with your account." }), {
      class: "primary",
    });
  const deck = game.format && bringsDeck ? await ownDeckField(game) : null;
  const join = async () => {
    await api.post("/games/{id}/join", { path: { id: game.id }, body: { deck: deck?.select.value } });
    refresh();
  };
  return form(join, deck?.element, h("button.primary", "Take a seat"));
}

/**
 * A rematch starts from the deck that the user played last time.
 * @param {Schema<"Game">} game
 */
async function ownDeckField(game) {
  const format = await tableFormat(game);
  const lastDeck = game.rematch_of ? await deckPlayedIn(game.rematch_of) : null;
  return deckField("Your deck", format, await deckOffers(format, lastDeck), lastDeck?.id);
}

/**
 * @param {string} id A game's.
 * @returns {Promise<Deck | null>} Null if the deck or the game is gone.
 */
async function deckPlayedIn(id) {
  try {
    const { seats, seat } = await api.get("/games/{id}", { path: { id } });
    const played = seats[seat ?? -1]?.deck;
    return played ? await api.get("/decks/{id}", { path: { id: played.id } }) : null;
  } catch (error) {
    if (isRefusal(error, 404)) return null;
    throw error;
  }
}
