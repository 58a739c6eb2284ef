// Who takes each seat of a new table, and with which deck.

import { h } from "../../core/dom.js";
import { field, select } from "../../ui/controls.js";
import { deckField } from "../decks.js";
import { BOTS } from "../seats.js";

/**
 * @typedef {object} SeatPlan
 * @property {string} holder A bot, or `me`, `open` or `invite`.
 * @property {string} [deck] Only one that the user chose. Others are preselected anew for each format.
 * @property {string} [invite]
 */

/**
 * @typedef {object} DeckChoice
 * @property {import("../decks.js").TableFormat} format
 * @property {import("../decks.js").DeckOffer[]} offers
 * @property {string | undefined} value
 */

/** @type {[string, string][]} */
const PEOPLE = [
  ["invite", "A user whom I invite"],
  ["open", "Anyone: an open seat"],
  ["me", "Myself"],
];

/**
 * @param {SeatPlan} seat It is changed in place.
 * @param {{ index: number, title: string, decks: DeckChoice | null, hasBots: boolean }} setting
 * @param {() => void} redraw
 */
export function seatFields(seat, { index, title, decks, hasBots }, redraw) {
  const holders = hasBots ? [...BOTS, ...PEOPLE] : PEOPLE;
  if (!holders.some(([holder]) => holder === seat.holder)) seat.holder = "invite";
  /** @param {string} holder */
  const hold = (holder) => {
    seat.holder = holder;
    redraw();
  };
  const offered = decks?.offers.length;
  /** @param {string} id */
  const chooseDeck = (id) => {
    seat.deck = id;
    // A deck that has just been made is on offer to the other seats too.
    if (decks?.offers.length !== offered) redraw();
  };
  /** @type {HTMLInputElement} */
  const invite = h("input", {
    name: `/seats/${index}/invite`,
    required: true,
    autocapitalize: "none",
    value: seat.invite,
    oninput: () => (seat.invite = invite.value),
  });
  const isHere = seat.holder !== "open" && seat.holder !== "invite";
  const label = index ? `${title}'s deck` : "Your deck";
  const deck = isHere && decks ? deckField(label, decks.format, decks.offers, decks.value, chooseDeck) : null;
  deck?.select.setAttribute("name", `/seats/${index}/deck`);

  /** @returns {Schema<"SeatInput">} */
  const read = () => {
    if (seat.holder === "open") return { open: true };
    if (seat.holder === "invite") return { invite: seat.invite?.trim().toLowerCase() };
    return { deck: deck?.select.value, bot: BOTS.find(([bot]) => bot === seat.holder)?.[0] };
  };
  const fields = [
    index > 0 && field(title, select(holders, seat.holder, hold, { "data-key": title })),
    seat.holder === "invite" && field(`${title}'s username`, invite),
    deck?.element,
  ];
  return { fields, read };
}
