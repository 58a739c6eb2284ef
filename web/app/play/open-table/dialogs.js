// The questions that some moves need answered first.

import { h, uniqueId } from "../../core/dom.js";
import { button, field, form } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { cardFace, cardName } from "./card-element.js";
import { KEYS } from "./commands/shared.js";

/** @import { GameCards } from "../game/cards.js" */
/** @import { Action, Scene, TableCard } from "./model.js" */

const DICE = [4, 6, 8, 10, 12, 20];
const LONGEST_NAME = 40;
const LARGEST_COUNT = 1_000_000;

/** @param {Props} props */
function numberInput(props) {
  /** @type {HTMLInputElement} */
  const input = h("input", { type: "number", required: true, onfocus: () => input.select(), ...props });
  return input;
}

/**
 * A text field that suggests names.
 * @param {string[]} suggestions
 */
function nameField(suggestions) {
  const list = h(
    "datalist",
    { id: uniqueId() },
    [...new Set(suggestions)].map((value) => h("option", { value })),
  );
  const input = h("input", {
    required: true,
    autofocus: true,
    maxlength: LONGEST_NAME,
    list: list.id,
    autocomplete: "off",
  });
  return { input, element: [field("Name", input), list] };
}

/**
 * @template T
 * @param {string} title
 * @param {Child} fields
 * @param {() => T} read
 * @returns {Promise<T | undefined>}
 */
const ask = (title, fields, read) =>
  openDialog(title, (/** @type {(answer?: T) => void} */ close) =>
    form(() => close(read()), fields, h("div.row.end", h("button.primary", "OK"))),
  );

/**
 * @param {string} title
 * @param {string} label
 * @param {{ value: number, min?: number, max?: number }} range
 */
export function askNumber(title, label, { value, min = 1, max = 999 }) {
  const input = numberInput({ value, min, max, autofocus: true });
  return ask(title, field(label, input), () => input.valueAsNumber);
}

/**
 * @param {string} title
 * @param {string[]} suggestions
 */
export function askCounter(title, suggestions) {
  const name = nameField(suggestions);
  const amount = numberInput({ value: 1, min: -LARGEST_COUNT, max: LARGEST_COUNT });
  const fields = [name.element, field("Add", amount, "A negative number takes away.")];
  return ask(title, fields, () => ({ name: name.input.value, amount: amount.valueAsNumber }));
}

/** @param {Schema<"OpenTableCounter">} counter */
export async function askCounterChange({ name, value }) {
  const wanted = await askNumber(name, "Set it to", { value, min: -LARGEST_COUNT, max: LARGEST_COUNT });
  return wanted === undefined || wanted === value ? undefined : { name, amount: wanted - value };
}

/**
 * A name that one of the game's own tokens has gives that card.
 * @param {Schema<"GameCard">[]} tokens
 */
export function askToken(tokens) {
  const name = nameField(tokens.map(({ name }) => name));
  const count = numberInput({ value: 1, min: 1, max: 50 });
  return ask("Make a token", [name.element, field("How many", count)], () => {
    const typed = name.input.value.trim();
    const card = tokens.find(({ name }) => name.toLowerCase() === typed.toLowerCase())?.id;
    return { ...(card ? { card } : { name: typed }), count: count.valueAsNumber };
  });
}

/** @returns {Promise<Action | undefined>} */
export function askDice() {
  const count = numberInput({ value: 1, min: 1, max: 50 });
  const sides = numberInput({ value: 100, min: 2, max: 1000 });
  return openDialog("Dice and coins", (/** @type {(action?: Action) => void} */ close) => {
    const roll = (/** @type {number} */ sides) =>
      close({ type: "roll", sides, count: count.valueAsNumber || 1 });
    return [
      field("How many", count),
      h(
        "div.row",
        button("Coin", () => close({ type: "toss_coin", count: count.valueAsNumber || 1 })),
        DICE.map((sides) => button(`d${sides}`, () => roll(sides), { autofocus: sides === 6 })),
      ),
      form(
        () => roll(sides.valueAsNumber),
        field("Another number of sides", sides),
        h("div.row.end", h("button", "Roll")),
      ),
    ];
  });
}

/**
 * @param {Scene} scene
 * @returns {Promise<number[] | undefined>}
 */
export function askWinners({ view, who }) {
  const playing = view.players.flatMap(({ has_left }, seat) => (has_left ? [] : seat));
  const boxes = playing.map((seat) => ({ seat, box: h("input", { type: "checkbox" }) }));
  const fields = [
    h(
      "fieldset.stack.tight",
      h("legend", "Who has won?"),
      boxes.map(({ seat, box }) => h("label.choice", box, who(seat))),
    ),
    h("small", "With nobody ticked it is a draw. The game ends once every player has agreed."),
  ];
  return ask("End the game", fields, () => boxes.filter(({ box }) => box.checked).map(({ seat }) => seat));
}

/**
 * @param {TableCard} card
 * @param {GameCards} cards
 */
export function showCard(card, cards) {
  const faces = cards.get(card.card ?? "").back ? [false, true] : [false];
  const pictures = faces.map((back) => cardFace({ ...card, back }, cards, { large: true }));
  return openDialog(cardName(card, cards), () => h("div.large-faces", pictures), { wide: faces.length > 1 });
}

/** @type {[keys: string, what: string][]} */
const SHORTCUTS = [
  [KEYS.draw, "Draw"],
  [KEYS.shuffle, "Shuffle the deck"],
  [KEYS.look, "Look at its top cards"],
  [KEYS.search, "Search it"],
  [KEYS.straighten, "Straighten all your cards"],
  [KEYS.token, "Make a token"],
  [KEYS.dice, "Roll dice"],
  [KEYS.undo, "Undo"],
  [KEYS.phase, "Next phase"],
  [KEYS.endTurn, "End the turn"],
  [KEYS.chat, "Chat"],
  [KEYS.play, "Play a card"],
  [KEYS.turn, "Turn it sideways, or back"],
  [KEYS.flip, "Flip it, or play it face down"],
  [KEYS.back, "Show its other face"],
  [`${KEYS.more} ${KEYS.less}`, "Counters on it"],
  [KEYS.attach, "Attach it"],
  [KEYS.discard, "Discard it"],
  [KEYS.hand, "Return it to hand"],
  [KEYS.closeUp, "Close-up"],
  [`${KEYS.menu} Enter`, "Its menu"],
  ["Space", "Select it too"],
];

/** @type {[heading: string, text: string][]} */
const PRIMER = [
  [
    "The rules are yours",
    "The table shuffles and keeps the secrets. Anyone may act at any time, and all that is done is logged.",
  ],
  [
    "Moving cards",
    "Drag a card, or the top of a pile. Hold Shift to land it face down, or under a pile. A double click plays a card from your hand, and turns one on the table.",
  ],
  ["Several at once", "Drag a box around them, or click them with Shift. On a touch screen, tap each."],
  [
    "Everything else",
    "Right-click or hold a card, a pile or the table for its menu. A key acts on the selected cards, or else the one under the pointer.",
  ],
];

export function showHelp() {
  /** @param {string} key */
  const cap = (key) => [h("kbd", key.length === 1 ? key.toUpperCase() : key), " "];
  const shortcuts = SHORTCUTS.map(([keys, what]) =>
    h("div", h("dt", keys.split(" ").map(cap)), h("dd", what)),
  );
  const content = () => [
    PRIMER.map(([heading, text]) => h("section", h("h3", heading), h("p", text))),
    h("dl.shortcuts", shortcuts),
  ];
  return openDialog("How the table works", content, { wide: true });
}
