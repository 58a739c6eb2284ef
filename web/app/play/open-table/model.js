// Reading an open table's view.

import { caption } from "../../core/text.js";

/**
 * @typedef {Schema<"OpenTableView">} View
 * @typedef {Schema<"OpenTablePlace">} Place
 * @typedef {Schema<"OpenTableCard">} TableCard
 * @typedef {Exclude<Schema<"OpenTableAction">, { type: "resign" }>} Action
 * @typedef {Schema<"OpenTablePoint">} Point
 * @typedef {{ card: TableCard, place: Place }} Located
 */

/**
 * The table as one seat, or a spectator, has it on the screen.
 * @typedef {object} Scene
 * @property {View} view With the user's own unanswered moves already made.
 * @property {number | null} seat
 * @property {(seat: number) => string} who
 * @property {boolean} mayAct
 */

/** Positions run from 0 to this. */
export const EXTENT = 1000;
const COLUMNS = 8;
const ROWS = [500, 1000, 0];

/**
 * @param {View} view
 * @param {number} id
 */
export const placeOf = (view, id) => /** @type {Place} */ (view.places[id]);

/**
 * @param {View} view
 * @param {number} seat
 */
export const playerOf = (view, seat) => /** @type {View["players"][number]} */ (view.players[seat]);

/**
 * @param {View} view
 * @returns {Map<number, Located>} By handle.
 */
export const cardsByHandle = (view) =>
  new Map(view.places.flatMap((place) => place.cards.map((card) => [card.handle, { card, place }])));

/** @param {Located[]} cards */
export const handlesOf = (cards) => cards.map(({ card }) => card.handle);

/**
 * Whether a seat may handle the cards of a place that it does not see.
 * @param {Place} place
 * @param {number | null} seat
 */
export const isOpenTo = (place, seat) => seat !== null && (place.seat === null || place.seat === seat);

/**
 * @param {Located} located
 * @param {number | null} seat
 */
export const mayHandle = ({ card, place }, seat) => Boolean(card.card || card.token) || isOpenTo(place, seat);

/**
 * @param {Place} place
 * @param {Scene} scene
 */
export function placeTitle({ seat, name }, scene) {
  if (seat === null) return `Shared ${name}`;
  return seat === scene.seat ? caption(name) : `${scene.who(seat)}'s ${name}`;
}

/**
 * The least crowded spots of a grid, for cards that are played without being dragged.
 * @param {Place} place A part of the table.
 * @param {number} count
 * @returns {Point[]}
 */
export function freeSpots(place, count) {
  const step = Math.floor(EXTENT / (COLUMNS - 1));
  const taken = place.cards.flatMap(({ at, attached_to }) => (at && !attached_to ? at : []));
  const spots = ROWS.flatMap((y) =>
    Array.from({ length: COLUMNS }, (_, column) => ({ x: column * step, y })),
  );
  /** @param {Point} spot */
  const crowd = ({ x, y }) =>
    taken.filter((at) => Math.abs(at.x - x) < 0.75 * step && Math.abs(at.y - y) < 0.3 * EXTENT).length;
  const emptiest = spots
    .map((spot) => ({ spot, crowd: crowd(spot) }))
    .sort((one, other) => one.crowd - other.crowd);
  return Array.from(
    { length: count },
    (_, index) => emptiest[index % emptiest.length]?.spot ?? { x: 0, y: 0 },
  );
}
