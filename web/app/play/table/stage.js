// Puts a table on the page with its prompt, and turns picks into moves.

import { fill, h } from "../../core/dom.js";
import { cardPicture } from "../../ui/card-picture.js";
import { button } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { words } from "./parts.js";
import { Picker, routesTo } from "./picker.js";

/** @import { AnyTable, Position, Spot } from "./contract.js" */

/**
 * `idle` is said in place of the table's prompt, when the game does not wait for this seat.
 * @typedef {object} Moment
 * @property {Position<unknown>} position
 * @property {number | null} seat
 * @property {number[]} toAct
 * @property {Schema<"LogEntry">[]} events
 * @property {{ items: unknown[], templates?: unknown[] }} moves
 * @property {string | null} idle
 */

const ARROWS = new Map([
  ["ArrowRight", 1],
  ["ArrowDown", 1],
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
]);

export class Stage {
  #table;
  #post;
  #picker = new Picker();
  /** @type {Moment | null} */
  #moment = null;
  #offer = "";
  #draft = {};
  #memory = {};
  /**
   * Pictures are kept from one drawing to the next, so that they do not flicker.
   * @type {Map<string, HTMLElement[]>}
   */
  #pictures = new Map();
  #usesKeys = false;

  #surface = h("div.surface");
  #question = h("p.question", { role: "status", tabindex: -1 });
  #buttons = h("div.row");
  /** The card under the pointer, for the page to put where it has room. */
  closeUp = h("div.close-up", { "aria-hidden": true });
  element = h(
    "section.stage",
    {
      "aria-label": "Table",
      onkeydown: (event) => this.#onKey(event),
      onpointerdown: () => void (this.#usesKeys = false),
    },
    this.#surface,
    h("div.prompt", this.#question, this.#buttons),
  );

  /**
   * @param {AnyTable} table
   * @param {(action: any) => Promise<void>} post
   */
  constructor(table, post) {
    this.#table = table;
    this.#post = post;
  }

  /** @param {Moment} moment */
  show(moment) {
    const offer = JSON.stringify([moment.seat, moment.moves.items, moment.moves.templates]);
    if (offer !== this.#offer) this.#draft = {};
    this.#offer = offer;
    this.#moment = moment;
    this.#picker.offer(routesTo(this.#table, moment.moves, moment.position));
    this.#draw();
  }

  #draw() {
    if (!this.#moment) return;
    const { position, seat, toAct, events, moves, idle } = this.#moment;
    const { offered, picked } = this.#picker;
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
      spot: (spot, ...children) => {
        undrawn.delete(spot.key);
        return this.#spot(spot, position, children);
      },
      picture: (id) => {
        const picture = spare.get(id)?.pop() ?? cardPicture(position.card(id), { eager: true });
        this.#pictures.set(id, [...(this.#pictures.get(id) ?? []), picture]);
        return picture;
      },
    });
    const scrollers = () => [...this.#surface.querySelectorAll("[data-scrolls]")];
    const offsets = scrollers().map(({ scrollLeft: left, scrollTop: top }) => ({ left, top }));
    fill(this.#surface, content);
    scrollers().forEach((scroller, index) => scroller.scrollTo(offsets[index]));
    fill(
      this.#buttons,
      [...undrawn.values()].map(({ key, label, tone }) =>
        // The second half of a double click would land on whichever button came next.
        h(
          "button.offered",
          {
            type: "button",
            class: tone,
            "data-key": key,
            onclick: ({ detail }) => detail < 2 && this.#pick(key),
          },
          label,
        ),
      ),
      picked.length > 0 && button("Cancel", () => this.#cancel(), { class: "quiet" }),
    );
    const last = picked.at(-1);
    const question = last ? (last.ask ?? last.label) : (idle ?? this.#table.prompt(position));
    // Writing the same words again would have a screen reader repeat them.
    if (this.#question.textContent !== question) this.#question.textContent = question;
    this.element.classList.toggle("waits", idle === null);

    if (hadFocus && !this.element.contains(document.activeElement)) {
      const heir = focusKey && this.element.querySelector(`[data-key="${CSS.escape(focusKey)}"]`);
      (heir instanceof HTMLElement ? heir : this.#question).focus({ preventScroll: true });
    }
  }

  /**
   * @param {Spot} spot
   * @param {Position<unknown>} position
   * @param {Child[]} children
   */
  #spot({ key, label, class: classes, card: id, onIdle }, position, children) {
    const step = this.#picker.offered.get(key);
    const isPicked = !step && this.#picker.picked.some((other) => other.key === key);
    const card = id ? position.card(id) : null;
    const peek = () => {
      if (!card || this.closeUp.dataset.card === card.id) return;
      this.closeUp.dataset.card = card.id;
      fill(this.closeUp, cardPicture(card, { eager: true }));
    };
    const open = () => card && openDialog(card.name, () => [cardPicture(card), h("p.prose", card.text)]);
    const props = {
      type: "button",
      class: words(classes, step && "offered", isPicked && "picked"),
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

  /** @param {string} key */
  #pick(key) {
    if (this.element.ariaBusy) return true;
    const outcome = this.#picker.pick(key);
    if (!outcome) return false;
    if (outcome.action) this.#act(outcome.action);
    else {
      this.#draw();
      if (this.#usesKeys && this.#picker.picked.length) this.#offers()[0]?.focus();
    }
    return true;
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
    try {
      await this.#post(action);
    } finally {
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
