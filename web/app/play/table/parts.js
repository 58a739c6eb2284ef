// Pieces that several tables draw alike.

import { h, svg } from "../../core/dom.js";
import { button } from "../../ui/controls.js";

/** @typedef {import("./contract.js").Scene<any, any, any>} Scene */

/**
 * The class that colours what a seat owns.
 * @param {{ side: number }} position
 * @param {number} seat
 */
export const allegiance = ({ side }, seat) => (seat === side ? "ours" : "theirs");

/**
 * A seat's name, with a lamp that is lit while the game waits for it.
 * @param {Scene} scene
 * @param {number} seat
 * @param {Child[]} facts
 */
export function seatBar(scene, seat, ...facts) {
  const name = scene.who(seat);
  return h(
    "div.seat-bar",
    { class: allegiance(scene, seat), role: "group", "aria-label": name },
    h(
      "span.seat-name",
      h("i.lamp", { class: scene.toAct.includes(seat) && "lit" }),
      h("b.truncate", name),
      seat === scene.seat && h("small", "you"),
    ),
    facts,
  );
}

/**
 * @param {string} label
 * @param {Child} value
 */
export const fact = (label, value) => h("span.fact", label, " ", h("b", value));

/**
 * @param {string} label
 * @param {number} value
 * @param {number} max
 */
export function gauge(label, value, max) {
  const range = { "aria-valuenow": value, "aria-valuemin": 0, "aria-valuemax": max };
  const share = `${Math.min(100, (100 * value) / max)}%`;
  return h("span.level", { role: "meter", "aria-label": label, style: { "--share": share }, ...range });
}

/**
 * An open pile of cards, to look through.
 * @param {Scene} scene
 * @param {string} label
 * @param {string[]} ids Oldest first.
 */
export function pile(scene, label, ids) {
  if (!ids.length) return fact(label, 0);
  const open = () => scene.showCards(label, ids.toReversed());
  return button(fact(label, ids.length), open, { class: "quiet small pile" });
}

/**
 * Each distinct card, with its number of copies.
 * @param {string[]} ids
 */
export function tally(ids) {
  return [...Map.groupBy(ids, (id) => id)].map(([card, copies]) => ({ card, count: copies.length }));
}

/** @param {number} count */
export const copiesMark = (count) => count > 1 && h("span.copy-count", `×${count}`);

/**
 * @param {Schema<"GameCard">} card
 * @param {number} [count]
 */
export function cardLabel({ name, text }, count = 1) {
  return `${name}${count > 1 ? `, ${count} copies` : ""}. ${text}`.trim();
}

/**
 * A filled drawing, as decoration.
 * @param {string} path
 * @param {string} [viewBox]
 */
export function emblem(path, viewBox = "0 0 48 32") {
  return svg("svg.emblem", { viewBox, "aria-hidden": true }, svg("path", { d: path }));
}

/** @param {unknown[]} parts Those that are not text are left out. */
export const words = (...parts) => parts.filter((part) => part && typeof part === "string").join(" ");
