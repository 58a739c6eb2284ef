// What the lists of commands have in common.

/** @import { Action, Scene } from "../model.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {() => unknown} run
 * @property {string} [key]
 * @property {boolean} [isQuick] Whether it has a button in the action bar.
 * @property {boolean} [isDefault] Whether a double click runs it.
 * @property {boolean} [keepsSelection]
 */

/** @typedef {(Command | false | null | undefined | "")[][]} Commands In groups. What is no command is left out. */

/**
 * What commands work with.
 * @typedef {object} Table
 * @property {Scene} scene
 * @property {import("../../game/cards.js").GameCards} cards
 * @property {(action: Action) => Promise<boolean>} act
 * @property {(place: number) => void} openPile
 * @property {(question: string, then: (handle: number) => unknown) => void} pickCard The next card pressed is the answer.
 */

export const KEYS = {
  draw: "d",
  straighten: "u",
  shuffle: "s",
  look: "l",
  search: "/",
  token: "k",
  dice: "r",
  undo: "z",
  phase: "n",
  endTurn: "e",
  chat: "c",
  help: "?",
  play: "p",
  turn: "t",
  flip: "f",
  back: "b",
  more: "+",
  less: "-",
  attach: "a",
  discard: "x",
  hand: "h",
  closeUp: "v",
  menu: "m",
};

/** @param {Commands} groups */
export const tidy = (groups) =>
  groups.map((group) => group.flatMap((command) => command || [])).filter((group) => group.length);

/**
 * One command for everyone, and one for each other player.
 * @param {Scene} scene
 * @param {string} verb
 * @param {(to?: number) => unknown} reveal
 * @returns {Command[]}
 */
export function revealTo({ view, seat, who }, verb, reveal) {
  const others = view.players.flatMap(({ has_left }, other) => (has_left || other === seat ? [] : other));
  return [
    { label: `${verb} to everyone`, run: () => reveal() },
    ...others.map((other) => ({ label: `${verb} to ${who(other)}`, run: () => reveal(other) })),
  ];
}
