// A table that has not started.

import { api, randomKey } from "../../core/api.js";
import { getFormat } from "../../core/catalogue.js";
import { h } from "../../core/dom.js";
import { navigate } from "../../core/router.js";
import { username } from "../../core/session.js";
import { caption } from "../../core/text.js";
import { button, copyField, field, form } from "../../ui/controls.js";
import { withAccount } from "../../ui/sign-in.js";
import { deckSelect, decksFor } from "../decks.js";
import { duration, isInvited, ownSeats, seatName } from "../seats.js";

/**
 * @param {Schema<"Game">} game
 * @param {import("../table/contract.js").AnyTable} table
 * @param {() => void} refresh
 */
export async function waitingRoom(game, table, refresh) {
  const path = { id: game.id };
  const [isSeated, isCreator] = [ownSeats(game).length > 0, game.creator === username()];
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
    h("h2", "Waiting for players"),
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
async function joinForm({ id, format }, bringsDeck, refresh) {
  const deck = format && bringsDeck ? deckSelect(await decksFor(await getFormat(format)), undefined) : null;
  const join = async () => {
    const request = {
      path: { id },
      body: { deck: deck?.value },
      headers: { "Idempotency-Key": randomKey() },
    };
    if (await withAccount({ reason: "Sign in to take a seat." }, () => api.post("/games/{id}/join", request)))
      refresh();
  };
  return form(join, deck && field("Your deck", deck), h("button.primary", "Take a seat"));
}
