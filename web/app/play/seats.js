// Words for the seats of a game, and for how it stands.

import { username } from "../core/session.js";
import { caption } from "../core/text.js";

/** @typedef {Schema<"GameSummary">} Summary */

/** @type {[Schema<"Bot">, string][]} */
export const BOTS = [
  ["random", "Random bot (easy)"],
  ["greedy", "Greedy bot (fair)"],
  ["search", "Search bot (hard)"],
];

/** @type {Record<string, string>} */
const ENDINGS = {
  port_destroyed: "A port was destroyed",
  deck_out: "A deck ran out",
  points: "The winning score was reached",
  ship_sunk: "The enemy was sunk",
  cannon_lost: "No cannon could fire",
  turn_limit: "The enemy outlasted the last turn",
  fleet_destroyed: "A fleet was destroyed",
  round_limit: "The last round was played",
  resigned: "A player resigned",
  timeout: "A clock ran out",
  agreed: "The players agreed on it",
  restarted: "The players started again",
  cancelled: "The table was cancelled",
  declined: "An invitation was declined",
  deck_illegal: "A deck was no longer legal",
};

/** @param {string} reason */
export const ending = (reason) => ENDINGS[reason] ?? caption(reason);

/** @param {Summary} game */
export const ownSeats = ({ seats }) =>
  seats.flatMap(({ user }, seat) => (user && user === username() ? seat : []));

/** @param {Summary} game */
export const isUsersMove = (game) => ownSeats(game).some((seat) => game.to_act.includes(seat));

/** @param {Summary} game */
export const hasOtherUsers = ({ seats }) =>
  seats.some(({ user, invite }) => (user ?? invite ?? username()) !== username());

/** @param {Summary} game */
export const isInvited = ({ seats }) => seats.some(({ invite }) => invite && invite === username());

/**
 * What the log calls a seat.
 * @param {Summary} game
 * @param {number} seat
 */
export function seatName({ seats }, seat) {
  const names = seats.map(({ user, invite, bot }) => user ?? invite ?? (bot && `${bot} bot`));
  const name = names[seat];
  if (!name) return "Open seat";
  return names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (seat ${seat})`;
}

/**
 * @param {Summary} game
 * @param {number[]} seats
 */
export const seatNames = (game, seats) =>
  new Intl.ListFormat("en").format(seats.map((seat) => seatName(game, seat)));

/** @param {Summary} game */
export const wasCalledOff = ({ result }) =>
  ["cancelled", "declined", "deck_illegal"].includes(result?.reason ?? "");

/**
 * How a finished game went for the user.
 * @param {Summary} game
 * @param {boolean} isCooperative
 * @returns {{ title: string, tone: "good" | "bad" | "info" }}
 */
export function outcome(game, isCooperative) {
  const winners = game.result?.winners ?? [];
  const own = ownSeats(game);
  if (wasCalledOff(game)) return { title: "Called off", tone: "info" };
  if (game.result?.reason === "restarted") return { title: "Restarted", tone: "info" };
  if (!winners.length && !isCooperative) return { title: "Draw", tone: "info" };
  if (!isCooperative && own.length !== 1) return { title: `${seatNames(game, winners)} won`, tone: "info" };
  const hasWon = winners.some((seat) => isCooperative || own.includes(seat));
  return hasWon ? { title: "Victory", tone: "good" } : { title: "Defeat", tone: "bad" };
}

/** @type {[seconds: string, label: string][]} */
export const CLOCKS = [
  ["", "No clock"],
  ["30", "30 seconds"],
  ["120", "2 minutes"],
  ["600", "10 minutes"],
  ["86400", "1 day"],
  ["259200", "3 days"],
];

/**
 * "1:05", or "2 d 3 h" for a long time.
 * @param {number} seconds
 */
export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(seconds / 3600);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  return hours ? `${hours} h ${minutes % 60} min` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
