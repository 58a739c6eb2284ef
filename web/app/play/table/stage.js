// Puts a table on the page with its prompt, and turns picks into moves.

import { fill, h } from "../../core/dom.js";
import { openDialog } from "../../ui/dialog.js";
import { notice } from "../../ui/states.js";
import { newsStrip } from "./news.js";
import { words } from "./parts.js";
import { Picker, routesTo } from "./picker.js";
import { promptBar } from "./prompt.js";

/** @import { AnyTable, Position, Spot } from "./contract.js" */

/**
 * @typedef {object} TableState
 * @property {unknown} view
 * @property {number | null} seat
 * @property {(seat: number) => string} who
 * @property {number[]} toAct
 * @property {Schema<"LogEntry">[]} events
 * @property {{ items: unknown[], templates?: unknown[] }} moves
 * @property {string | null} idle Said in place of the table's prompt, when the game does not wait for this seat.
 */

/**
 * @typedef {object} Host
 * @property {Pick<import("../game/cards.js").GameCards, "get" | "picture">} cards
 * @property {(action: any) => Promise<void>} post
 * @property {() => unknown} openLog
 */

/** The same width as in the style sheets. */
const NARROW = matchMedia("(width < 62rem)");
/** A move that takes longer than this is said to be on its way. */
const SLOW_MOVE_MS = 1500;
/** The news is made of this many of the log's last entries. */
const RECENT_EVENTS = 150;

const ARROWS = new Map([
  ["ArrowRight", 1],
  ["ArrowDown", 1],
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
]);

export class Stage {
  #table;
  #host;
  #picker = new Picker();
  /** @type {TableState | null} */
  #state = null;
  #offer = "";
  #draft = {};
  #memory = {};
  /**
   * Pictures are kept from one drawing to the next, so that they do not flicker.
   * @type {Map<string, HTMLElement[]>}
   */
  #pictures = new Map();
  #usesKeys = false;
  /** @type {number | null} The version that the user's latest move made. */
  #ownVersion = null;

  #surface = h("div.surface");
  #news = newsStrip(() => this.#host.openLog());
  #prompt = promptBar(
    (key) => this.#pick(key),
    () => this.#cancel(),
  );
  /** The card under the pointer, for the page to put where it has room. */
  closeUp = h("div.close-up", { "aria-hidden": true });
  element = h(
    "section.stage",
    {
      "aria-label": "Table",
      onkeydown: (event) => this.#onKey(event),
      onpointerdown: () => void (this.#usesKeys = false),
    },
    this.#news.element,
    this.#surface,
    this.#prompt.element,
  );

  /**
   * @param {AnyTable} table
   * @param {Host} host
   * @param {AbortSignal} signal
   */
  constructor(table, host, signal) {
    this.#table = table;
    this.#host = host;
    NARROW.addEventListener("change", () => this.#state && this.show(this.#state), { signal });
  }

  /** @param {TableState} state */
  show(state) {
    const offer = JSON.stringify([state.seat, state.moves.items, state.moves.templates]);
    if (offer !== this.#offer) this.#draft = {};
    this.#offer = offer;
    this.#state = state;
    const position = this.#position(state);
    this.#picker.offer(routesTo(this.#table, state.moves, position));
    this.#draw();
    const news = this.#table.news(state.events.slice(-RECENT_EVENTS), position);
    this.#news.show(news, this.#ownVersion, this.#table.goal(state.view));
  }

  /**
   * @param {TableState} state
   * @returns {Position<unknown, unknown>}
   */
  #position({ view, seat, who, moves }) {
    const card = this.#host.cards.get;
    return { view, side: seat ?? 0, card, who, actions: moves.items, isCompact: NARROW.matches };
  }

  #draw() {
    if (!this.#state) return;
    const { seat, toAct, events, moves, idle } = this.#state;
    const { offered, picked } = this.#picker;
    const position = this.#position(this.#state);
    const hadFocus = this.element.contains(document.activeElement);
    const focusKey = document.activeElement?.getAttribute("data-key");
    const undrawn = new Map(offered);
    const spare = this.#pictures;
    this.#pictures = new Map();
    const content = this.#table.draw({
      ...position,
      seat,
      toAct,
      events,
      templates: moves.templates ?? [],
      picked: picked.map(({ key }) => key),
      draft: this.#draft,
      memory: this.#memory,
      isOffered: (key) => offered.has(key),
      pick: (key) => this.#pick(key),
      act: (action) => this.#act(action),
      redraw: () => this.#draw(),
      showCards: (title, ids) => this.#showCards(title, ids),
      spot: (spot, ...children) => {
        undrawn.delete(spot.key);
        return this.#spot(spot, children);
      },
      picture: (id) => {
        const picture = spare.get(id)?.pop() ?? this.#host.cards.picture(id);
        this.#pictures.set(id, [...(this.#pictures.get(id) ?? []), picture]);
        return picture;
      },
    });
    const scrollers = () => [...this.#surface.querySelectorAll("[data-scrolls]")];
    const offsets = scrollers().map(({ scrollLeft: left, scrollTop: top }) => ({ left, top }));
    fill(this.#surface, content);
    scrollers().forEach((scroller, index) => scroller.scrollTo(offsets[index]));
    const last = picked.at(-1);
    this.#prompt.show({
      text: last ? (last.ask ?? last.label) : (idle ?? this.#table.prompt(position)),
      steps: [...undrawn.values()],
      canCancel: picked.length > 0,
      isCompact: position.isCompact,
    });
    this.element.classList.toggle("waits", idle === null);

    if (hadFocus && !this.element.contains(document.activeElement)) {
      const successor = focusKey && this.element.querySelector(`[data-key="${CSS.escape(focusKey)}"]`);
      (successor instanceof HTMLElement ? successor : this.#prompt.question).focus({ preventScroll: true });
    }
  }

  /**
   * @param {Spot} spot
   * @param {Child[]} children
   */
  #spot({ key, label, class: classes, card: id, note, onIdle }, children) {
    const { cards } = this.#host;
    const step = this.#picker.offered.get(key);
    const isPicked = !step && this.#picker.picked.some((other) => other.key === key);
    const card = id ? cards.get(id) : null;
    const peek = () => {
      if (!card || this.closeUp.dataset.card === card.id) return;
      this.closeUp.dataset.card = card.id;
      fill(this.closeUp, cards.picture(card.id, { large: true }));
    };
    const open = () =>
      card &&
      openDialog(card.name, () => [
        note && notice("info", note),
        h("p.prose", card.text),
        h("div.opened-card", cards.picture(card.id, { large: true })),
      ]);
    const props = {
      type: "button",
      class: words(classes, step && "offered", isPicked && "picked"),
      title: note || null,
      "data-key": key,
      "aria-label": step?.label ?? label,
      "aria-description": step && label,
      "aria-pressed": isPicked || null,
      disabled: !(step || isPicked || card || onIdle),
      onclick: () => this.#pick(key) || (onIdle ?? open)(),
      onpointerenter: peek,
      onfocus: peek,
    };
    return h("button.spot", props, children);
  }

  /**
   * @param {string} title
   * @param {string[]} ids
   */
  #showCards(title, ids) {
    const pictures = ids.map((id) => this.#host.cards.picture(id));
    return openDialog(title, () => h("div.pile-cards", pictures), { wide: true });
  }

  /** @param {string} key */
  #pick(key) {
    if (this.element.ariaBusy) return true;
    const outcome = this.#picker.pick(key);
    if (!outcome) return false;
    if (outcome.action) this.#act(outcome.action);
    else {
      this.#draw();
      if (this.#usesKeys && this.#picker.picked.length) this.#focusNextStep();
    }
    return true;
  }

  /** A step that loses something is never focused unasked, so that a second Enter does not take it. */
  #focusNextStep() {
    const harmless = this.#offers().find((offer) => !offer.matches(".danger"));
    (harmless ?? this.#prompt.question).focus();
  }

  #cancel() {
    this.#picker.clear();
    this.#draw();
  }

  /** @param {unknown} action */
  async #act(action) {
    if (this.element.ariaBusy) return;
    this.element.ariaBusy = "true";
    this.#picker.clear();
    this.#ownVersion = (this.#state?.events.at(-1)?.version ?? 0) + 1;
    const timer = setTimeout(() => fill(this.#prompt.question, "Sending your move…"), SLOW_MOVE_MS);
    try {
      await this.#host.post(action);
    } finally {
      clearTimeout(timer);
      this.element.ariaBusy = null;
      this.#draw();
    }
  }

  #offers() {
    return /** @type {HTMLElement[]} */ ([...this.element.querySelectorAll("button.offered")]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    this.#usesKeys = true;
    if (event.key === "Escape") return this.#cancel();
    const direction = ARROWS.get(event.key);
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
    const offers = this.#offers();
    if (!direction || isTyping || event.altKey || event.metaKey || !offers.length) return;
    event.preventDefault();
    const current = offers.findIndex((offer) => offer === event.target);
    offers.at(current < 0 ? 0 : (current + direction) % offers.length)?.focus();
  }
}
