// Turns gestures, keys and buttons into commands.

import { fill, h } from "../../core/dom.js";
import { plural } from "../../core/text.js";
import { iconButton } from "../../ui/controls.js";
import { isInFieldOrDialog } from "../../ui/keys.js";
import { Board } from "./board.js";
import { cardFace, cardName, faceKey } from "./card-element.js";
import { cardCommands } from "./commands/cards.js";
import { handCommands, pileCommands, tableCommands } from "./commands/places.js";
import { KEYS, tidy } from "./commands/shared.js";
import { ContextMenu } from "./context-menu.js";
import { askCounter, askCounterChange } from "./dialogs.js";
import { handlesOf, placeOf, placeTitle, playerOf } from "./model.js";
import { followPointer } from "./pointer.js";

/** @import { Command, Commands, Table } from "./commands/shared.js" */
/** @import { Action, Located, Point, Scene, TableCard } from "./model.js" */

/**
 * @typedef {object} Host
 * @property {import("../game/cards.js").GameCards} cards
 * @property {(action: Action) => Promise<boolean>} act
 * @property {() => Commands} gameCommands Those that are not about cards.
 */

const ARROWS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

export class TableControls {
  /** The card under the pointer, for the page to put where it has room. */
  closeUp = h("div.table-close-up", { "aria-hidden": true });
  #host;
  #bar = h("div.action-bar", { role: "toolbar", "aria-label": "Actions" });
  #barKey = "";
  #menu;
  /** @type {{ question: string, then: (handle: number) => unknown } | null} */
  #picking = null;

  /**
   * @param {Scene} scene
   * @param {Host} host
   * @param {AbortSignal} signal
   */
  constructor(scene, host, signal) {
    const { act, cards } = (this.#host = host);
    /** @type {import("./seat-area.js").CounterControls} */
    const counters = {
      change: (seat, name, amount) => act({ type: "change_seat_counter", seat, name, amount }),
      edit: async (seat, counter) => {
        const change = await (counter ? askCounterChange(counter) : askCounter("Add a counter", []));
        if (change) await act({ type: "change_seat_counter", seat, ...change });
      },
    };
    this.board = new Board(
      scene,
      { act, cards, counters, onSelection: () => this.#showSelection() },
      this.#bar,
    );
    this.#menu = new ContextMenu((command) => this.#run(command), signal);
    this.element = h("div.table-and-menu", this.board.element, this.#menu.element);
    /** @type {import("./pointer.js").Gestures} */
    const gestures = {
      onTap: (card, adds) => this.#tap(card, adds),
      onDoubleTap: (card) =>
        this.#runWhere(cardCommands(this.#table, this.board.groupOf(card)), ({ isDefault }) => isDefault),
      onMenu: (target, point) => this.#openMenu(target, point),
      onDrop: (action) => this.#run({ label: "", run: () => act(action) }),
    };
    followPointer(this.board, gestures, signal);
    this.board.element.addEventListener("click", (event) => this.#onClick(event));
    for (const type of ["pointerover", "focusin"])
      this.board.element.addEventListener(type, ({ target }) => this.#peek(target));
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  /** @returns {Table} */
  get #table() {
    const { act, cards } = this.#host;
    /** @type {Table["pickCard"]} */
    const pickCard = (question, then) => {
      this.#picking = { question, then };
      this.#showSelection();
    };
    return {
      scene: this.board.scene,
      cards,
      act,
      openPile: (place) => this.board.viewer.open(place),
      pickCard,
    };
  }

  /** @returns {Commands} */
  #generalCommands() {
    return [...tableCommands(this.#table), ...handCommands(this.#table), ...this.#host.gameCommands()];
  }

  /** @param {Command} command */
  #run(command) {
    if (!command.keepsSelection) this.board.select([]);
    return command.run();
  }

  /**
   * @param {Commands} commands
   * @param {(command: Command) => unknown} isWanted
   */
  #runWhere(commands, isWanted) {
    const command = tidy(commands).flat().find(isWanted);
    if (command) this.#run(command);
    return Boolean(command);
  }

  /**
   * @param {Located | undefined} located
   * @param {boolean} adds
   */
  #tap(located, adds) {
    const picking = this.#picking;
    this.#picking = null;
    if (picking && located) picking.then(located.card.handle);
    if (picking || !located) return this.board.select([]);
    const { handle } = located.card;
    // Cards in different kinds of place have few commands in common.
    const isAlike = this.board.selection.every(({ place }) => place.kind === located.place.kind);
    if (adds && isAlike) this.board.toggle(handle);
    else
      this.board.select(this.board.groupOf(located).length > 1 ? handlesOf(this.board.selection) : [handle]);
  }

  /**
   * Pointers select cards by `#tap`. This is for piles, and for Enter on a card.
   * @param {MouseEvent} event
   */
  #onClick({ target, detail: clicks }) {
    const element =
      target instanceof Element
        ? target.closest(clicks ? ".stack-of-cards" : ".stack-of-cards, .card")
        : null;
    const card = this.board.cardAt(element);
    const place = this.board.placeAt(element)?.place;
    if (!element || !place) return;
    if (card && this.#picking) this.#tap(card, false);
    else if (!card && place.cards.length && (place.face_up || place.kind === "hand"))
      this.board.viewer.open(place.id);
    else this.#openMenu(element, besideOf(element));
  }

  /**
   * @param {EventTarget | null} target
   * @param {Point} point
   */
  #openMenu(target, point) {
    const { scene } = this.board;
    const card = this.board.cardAt(target);
    const place = this.board.placeAt(target)?.place;
    if (card) {
      const cards = this.board.groupOf(card);
      this.board.select(handlesOf(cards));
      this.#menu.open(this.#titleOf(cards), cardCommands(this.#table, cards), point);
    } else if (!place || place.kind === "table") this.#menu.open("Table", this.#generalCommands(), point);
    else if (place.kind === "hand" && place.seat === scene.seat)
      this.#menu.open("Your hand", handCommands(this.#table), point);
    else this.#menu.open(placeTitle(place, scene), pileCommands(this.#table, place), point);
  }

  /** @param {Located[]} cards */
  #titleOf([first, ...others]) {
    return first && !others.length
      ? cardName(first.card, this.#host.cards)
      : plural(others.length + 1, "card");
  }

  #barCommands() {
    const { selection } = this.board;
    return selection.length ? cardCommands(this.#table, selection) : this.#generalCommands();
  }

  #showSelection() {
    const { selection } = this.board;
    const [only] = selection.length === 1 ? selection : [];
    const element = only && this.board.elementOf(only.card.handle);
    if (only) this.#showCloseUp(only.card);
    // Where it floats over the board, it keeps clear of the card.
    this.closeUp.dataset.side =
      !element || !only.card.card ? "" : besideOf(element).y < innerHeight * 0.45 ? "low" : "high";
    const quick = tidy(this.#barCommands())
      .flat()
      .filter(({ isQuick }) => isQuick);
    const title = selection.length > 0 && this.#titleOf(selection);
    const question = this.#picking?.question;
    // A button that is replaced between a press and its release gets no click.
    if (this.#barKey === (this.#barKey = JSON.stringify([question, title, quick.map(({ label }) => label)])))
      return;
    const clear = iconButton("close", "Cancel", () => this.#tap(undefined, false), {
      class: "quiet small square",
    });
    if (question) return fill(this.#bar, h("span.grow", { role: "status" }, question), clear);
    const more = iconButton(
      "more",
      "More actions",
      () => this.#menu.open(title || "Table", this.#barCommands(), besideOf(more)),
      {
        class: "small square",
        "data-key": "more",
      },
    );
    fill(
      this.#bar,
      title && h("b.truncate", title),
      h(
        "div.quick",
        quick.map((command) => this.#quickButton(command)),
      ),
      more,
      title && clear,
    );
  }

  /** @param {Command} command */
  #quickButton({ label, key }) {
    // The command is looked up anew, since the cards may have changed since the button was made.
    const onclick = () => this.#runWhere(this.#barCommands(), (command) => command.label === label);
    const props = {
      type: "button",
      "data-key": label,
      "data-repeats": true,
      "aria-keyshortcuts": key,
      onclick,
    };
    return h("button.small", props, label, key && h("kbd", { "aria-hidden": true }, key.toUpperCase()));
  }

  /** @param {EventTarget | null} target */
  #peek(target) {
    const pile =
      target instanceof Element && target.closest(".stack-of-cards") && this.board.placeAt(target)?.place;
    const card = pile && pile.face_up ? pile.cards[0] : this.board.cardAt(target)?.card;
    if (card) this.#showCloseUp(card);
  }

  /** @param {TableCard} card */
  #showCloseUp(card) {
    const key = faceKey(card, this.#host.cards);
    if (!card.card || this.closeUp.dataset.key === key) return;
    this.closeUp.dataset.key = key;
    fill(this.closeUp, cardFace(card, this.#host.cards, { large: true }));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const key = event.key === "=" ? KEYS.more : event.key.toLowerCase();
    const isModified = event.altKey || ((event.ctrlKey || event.metaKey) && key !== KEYS.undo);
    // A held key would draw card after card.
    const isRepeat = event.repeat && !ARROWS.has(event.key);
    if (!isInFieldOrDialog(event) && !isModified && !isRepeat && this.#press(key, event))
      event.preventDefault();
  }

  /**
   * @param {string} key
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key meant something.
   */
  #press(key, { key: exactKey, target }) {
    const { board } = this;
    const { view, seat } = board.scene;
    const focused = board.cardAt(target);
    const direction = ARROWS.get(exactKey);
    if (direction) return focusToward(board.element, direction);
    if (key === " " && focused) {
      board.toggle(focused.card.handle);
      return true;
    }
    if (key === "escape") {
      if (!this.#picking && !board.selection.length) board.viewer.close();
      this.#tap(undefined, false);
      return true;
    }
    const pointed =
      board.element.querySelector(".card:focus-visible") ?? board.element.querySelector(".card:hover");
    const cards = board.selection.length ? board.selection : [board.cardAt(pointed) ?? []].flat();
    if (key === KEYS.menu) {
      const element = cards[0] ? board.elementOf(cards[0].card.handle) : null;
      this.#openMenu(element ?? null, besideOf(element ?? this.#bar));
      return true;
    }
    const ofCards = cards.length ? cardCommands(this.#table, cards) : [];
    const ofDeck =
      seat === null ? [] : pileCommands(this.#table, placeOf(view, playerOf(view, seat).places.draw_pile));
    return this.#runWhere(
      [...ofCards, ...this.#generalCommands(), ...ofDeck],
      (command) => command.key === key,
    );
  }
}

/** @param {Element} element */
function besideOf(element) {
  const { right, top } = element.getBoundingClientRect();
  return { x: right, y: top };
}

/**
 * Moves the focus to the nearest card or pile in a direction.
 * @param {HTMLElement} board
 * @param {Point} direction
 */
function focusToward(board, direction) {
  const stops = /** @type {HTMLElement[]} */ ([...board.querySelectorAll(".card, .stack-of-cards")]);
  const current = stops.find((stop) => stop === document.activeElement)?.getBoundingClientRect();
  /** @param {HTMLElement} stop */
  const distance = (stop) => {
    const { x, y } = stop.getBoundingClientRect();
    if (!current) return -y;
    const ahead = (x - current.x) * direction.x + (y - current.y) * direction.y;
    const aside = Math.abs((x - current.x) * direction.y + (y - current.y) * direction.x);
    return ahead > 1 ? ahead + 3 * aside : Infinity;
  };
  const [nearest] = stops
    .filter((stop) => distance(stop) < Infinity)
    .sort((one, other) => distance(one) - distance(other));
  nearest?.focus();
  return true;
}
