// What a game supplies to be played here: the default export of `tables/<system>.js`, a style sheet beside it, and
// `tables/<system>/compact.css` for narrow screens.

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
 * @template View, Action
 * @typedef {object} Position
 * @property {View} view
 * @property {number} side The seat from which the table is seen. A spectator looks over seat 0's shoulder.
 * @property {(id: string) => Schema<"GameCard">} card
 * @property {(seat: number) => string} who
 * @property {Action[]} actions The moves that the server lists for this seat.
 * @property {boolean} isCompact Whether the screen is narrow, so that the whole table has to fit its height.
 */

/**
 * A spot's `card` is shown on hover and focus. While the spot is not on offer, a click runs `onIdle`, or else opens
 * the card with the `note`.
 * @typedef {object} Spot
 * @property {string} key
 * @property {string} label
 * @property {string} [class]
 * @property {string | null} [card]
 * @property {string | null} [note] Why it cannot be picked, or how such a card works.
 * @property {() => void} [onIdle]
 */

/**
 * Something that happened, short enough for a narrow screen.
 * @typedef {{ version: number, content: Child }} NewsItem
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
 * @property {(title: string, ids: string[]) => unknown} showCards Opens their pictures in a dialog.
 * @property {(action: Action) => Promise<void>} act Makes a move that is not listed.
 * @property {Record<string, any>} draft The table's own notes, until the moves on offer change.
 * @property {Record<string, any>} memory The table's own notes, for the whole visit.
 * @property {() => void} redraw
 */

/**
 * @template View, Action
 * @template [Template=never]
 * @typedef {Position<View, Action> & Controls<Action> & { templates: Template[] }} Scene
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
 * @property {(view: View) => string} goal How the game is won, in a sentence.
 * @property {[heading: string, text: string][]} primer How to play, for a newcomer.
 * @property {(setup: { tier?: string | null, cards: Schema<"Card">[] }) => Option[]} options
 * @property {(seat: number, options: any) => boolean} [bringsDeck] For a game with decks; by default every seat does.
 * @property {(view: View) => string} progress How far the game has come.
 * @property {(position: Position<View, Action>) => string} prompt What the seat that is to act can do.
 * @property {(entries: Schema<"LogEntry">[], position: Position<View, Action>) => NewsItem[]} news
 * @property {(action: Listed<Action>, position: Position<View, Action>) => Step[]} steps
 *   No action's steps may begin another's.
 * @property {(template: Template) => Action[]} [expand] A template's actions, where they are few.
 * @property {(scene: Scene<View, Action, Template>) => Child} draw Elements with `data-scrolls` keep their scroll.
 */

/** @typedef {Table<any, any, any>} AnyTable */
/** @typedef {Pick<AnyTable, "pitch" | "options" | "bringsDeck">} Offer What it takes to open a table. */

/**
 * @param {string} system
 * @returns {Promise<AnyTable>}
 */
export async function loadTable(system) {
  const [table] = await Promise.all([
    import(`../tables/${system}.js`),
    loadStyles(`play/tables/${system}`),
    loadStyles(`play/tables/${system}/compact`),
  ]);
  return table.default;
}
