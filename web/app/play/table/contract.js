// What a game supplies to be played here: the default export of `tables/<system>.js`, and a style sheet beside it.

import { loadStyles } from "../../core/dom.js";

/**
 * One pick on the way to an action. A table may draw a spot with the step's `key`; if it does not, the step is
 * offered as a button, so every listed action can be reached.
 * @typedef {object} Step
 * @property {string} key
 * @property {string} label What picking it does.
 * @property {string} [ask] The question that follows it.
 * @property {"primary" | "danger"} [tone]
 */

/**
 * Resigning is never listed, and is the page's business.
 * @template Action
 * @typedef {Exclude<Action, { type: "resign" }>} Listed
 */

/**
 * What it takes to word an action.
 * @template View
 * @typedef {object} Position
 * @property {View} view
 * @property {number} side The seat from which the table is seen. A spectator looks over seat 0's shoulder.
 * @property {(id: string) => Schema<"Card">} card
 * @property {(seat: number) => string} who
 */

/**
 * A spot's `card` is shown on hover and focus. While the spot is not on offer, a click runs `onIdle`, or else opens
 * the card.
 * @typedef {{ key: string, label: string, class?: string, card?: string | null, onIdle?: () => void }} Spot
 */

/**
 * @template Action
 * @typedef {object} Controls
 * @property {number | null} seat Null for a spectator.
 * @property {number[]} toAct
 * @property {Schema<"LogEntry">[]} events What has happened so far.
 * @property {string[]} picked The keys of the steps taken towards an action.
 * @property {(spot: Spot, ...children: Child[]) => HTMLElement} spot A button that lights up when it can be picked.
 * @property {(key: string) => boolean} isOffered
 * @property {(key: string) => boolean} pick Takes a step, or a step back; false if the key is neither.
 * @property {(id: string) => HTMLElement} picture
 * @property {(action: Action) => Promise<void>} act Makes a move that is not listed.
 * @property {Record<string, any>} draft The table's own notes, until the moves on offer change.
 * @property {Record<string, any>} memory The table's own notes, for the whole visit.
 * @property {() => void} redraw
 */

/**
 * @template View, Action
 * @template [Template=never]
 * @typedef {Position<View> & Controls<Action> & { templates: Template[] }} Scene
 */

/**
 * One of a game's options in the lobby. The first choice is the default, unless there is an `initial`.
 * @typedef {object} Option
 * @property {string} name
 * @property {string} label
 * @property {[value: unknown, label: string][]} choices
 * @property {unknown} [initial]
 * @property {boolean} [many] Whether its value is a list of any of the choices.
 * @property {string} [hint]
 */

/**
 * @template View, Action
 * @template [Template=never]
 * @typedef {object} Table
 * @property {string} pitch A sentence for the lobby.
 * @property {string[]} primer How to play, for a newcomer.
 * @property {(setup: { tier?: string | null, cards: Schema<"Card">[] }) => Option[]} options
 * @property {(seat: number, options: any) => boolean} [bringsDeck] For a game with decks; by default every seat does.
 * @property {(view: View) => string} progress How far the game has come.
 * @property {(position: Position<View>) => string} prompt What the seat that is to act should do.
 * @property {(action: Listed<Action>, position: Position<View>) => Step[]} steps No action's steps may begin another's.
 * @property {(template: Template) => Action[]} [expand] A template's actions, where they are few.
 * @property {(scene: Scene<View, Action, Template>) => Child} draw Elements with `data-scrolls` keep their scroll.
 */

/** @typedef {Table<any, any, any>} AnyTable */

/**
 * @param {string} system
 * @returns {Promise<AnyTable>}
 */
export async function loadTable(system) {
  const [table] = await Promise.all([import(`../tables/${system}.js`), loadStyles(`play/tables/${system}`)]);
  return table.default;
}
