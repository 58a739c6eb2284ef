// Draws the seats, the cards on the table and the hand, and holds which cards are selected.

import { fill, h } from "../../core/dom.js";
import { arrange, CardElement } from "./card-element.js";
import { cardsByHandle, EXTENT, placeOf, playerOf } from "./model.js";
import { PileViewer } from "./pile-viewer.js";
import { SeatArea } from "./seat-area.js";

/** @import { GameCards } from "../game/cards.js" */
/** @import { Action, Located, Point, Scene, TableCard } from "./model.js" */

/**
 * @typedef {object} Host
 * @property {GameCards} cards
 * @property {(action: Action) => Promise<boolean>} act
 * @property {import("./seat-area.js").CounterControls} counters
 * @property {() => void} onSelection
 */

/** Dropped cards snap to a grid this fine, so that rows come out straight. */
const SNAP = { x: EXTENT / 56, y: EXTENT / 8 };

export class Board {
  /** @type {Map<number, Located>} */
  byHandle = new Map();
  /** @type {Set<number>} Handles, in the order in which they were picked. */
  #selected = new Set();
  #host;
  /** @type {SeatArea[]} */
  #areas = [];
  /** @type {Map<number, CardElement>} */
  #elements = new Map();
  /** @type {number | null | undefined} */
  #builtFor;
  #turn = 0;
  #seats = h("div.seats");
  #hand = h("div.own-hand", { role: "group", "aria-label": "Your hand" });

  /**
   * @param {Scene} scene
   * @param {Host} host
   * @param {HTMLElement} actionBar
   */
  constructor(scene, host, actionBar) {
    this.scene = scene;
    this.#host = host;
    this.viewer = new PileViewer(host, () => this.show(this.scene));
    this.element = h(
      "div.board",
      h("div.board-top", this.#seats, this.viewer.element),
      actionBar,
      this.#hand,
    );
  }

  /** @param {Scene} scene */
  show(scene) {
    const { view, seat } = (this.scene = scene);
    const focused = document.activeElement;
    const hadFocus = this.element.contains(focused);
    if (this.#builtFor !== seat) this.#build();
    this.byHandle = cardsByHandle(view);
    const earlier = this.#elements;
    this.#elements = new Map();
    /** @param {TableCard} card */
    const elementFor = (card) => {
      const element = earlier.get(card.handle) ?? new CardElement(card.handle);
      this.#elements.set(card.handle, element);
      element.show(card, this.#host.cards);
      return element.element;
    };
    this.#showTable(elementFor);
    // On a phone the opponents are in a row that scrolls.
    if (this.#turn !== (this.#turn = view.turn.number))
      this.#seats
        .querySelector(".opponents > .has-turn")
        ?.scrollIntoView({ block: "nearest", inline: "center" });
    if (seat !== null)
      arrange(this.#hand, placeOf(view, playerOf(view, seat).places.hand).cards.map(elementFor));
    this.viewer.show(scene, elementFor);
    this.select([...this.#selected]);
    if (hadFocus && document.activeElement !== focused) {
      const successor = focused?.isConnected
        ? focused
        : (this.#hand.firstElementChild ?? this.#seats.querySelector("button"));
      if (successor instanceof HTMLElement && successor.matches(":focus-visible, .card"))
        successor.focus({ preventScroll: true });
    }
  }

  /** The user's seat is at the bottom, and the others follow round the table. */
  #build() {
    const { view, seat } = this.scene;
    const area = (/** @type {number | null} */ other) => new SeatArea(other, this.scene, this.#host.counters);
    const seats = view.players.map((_, offset) => area(((seat ?? 0) + offset) % view.players.length));
    const shared = view.places.some((place) => place.seat === null) ? [area(null)] : [];
    const [own, ...others] = seats.map(({ element }) => element);
    this.#builtFor = seat;
    this.#areas = [...seats, ...shared];
    this.#hand.hidden = seat === null;
    this.#hand.dataset.place = String(playerOf(view, seat ?? 0).places.hand);
    fill(
      this.#seats,
      others.length > 0 && h("div.opponents", { "data-count": others.length }, others),
      shared.map(({ element }) => element),
      own,
    );
  }

  /**
   * An attached card lies under its host, whoever controls it.
   * @param {(card: TableCard) => HTMLElement} elementFor
   */
  #showTable(elementFor) {
    const onTable = [...this.byHandle.values()].filter(({ place }) => place.kind === "table");
    const anchorOf = (/** @type {Located} */ located) => {
      const host = this.byHandle.get(located.card.attached_to ?? -1);
      return host?.place.kind === "table" ? host : located;
    };
    const groups = Map.groupBy(onTable, anchorOf);
    for (const area of this.#areas) {
      area.show(this.scene, this.#host.cards);
      const here = [...groups].filter(([anchor]) => anchor.place.id === area.table);
      const elements = here.flatMap(([anchor, group]) => {
        const { x, y: ownY } = anchor.card.at ?? { x: 0, y: 0 };
        const y = area.isMirrored ? EXTENT - ownY : ownY;
        return [anchor, ...group.filter((member) => member !== anchor)].map(({ card }, depth) => {
          const element = elementFor(card);
          const style = {
            x: x / EXTENT,
            y: y / EXTENT,
            depth,
            layer: 100 + 10 * ((Math.round(y / 50) + 1) * EXTENT - x) - depth,
          };
          for (const [name, value] of Object.entries(style))
            element.style.setProperty(`--${name}`, String(value));
          return element;
        });
      });
      // The order of a view changes with its handles, and moving an element would cut its glide short.
      const present = new Set(elements);
      const staying = [...area.spots.children].filter((child) =>
        present.delete(/** @type {HTMLElement} */ (child)),
      );
      arrange(area.spots, [...staying, ...present]);
    }
  }

  get selection() {
    return [...this.#selected].flatMap((handle) => this.byHandle.get(handle) ?? []);
  }

  /** @param {number[]} handles */
  select(handles) {
    this.#selected = new Set(handles.filter((handle) => this.#elements.has(handle)));
    for (const [handle, { element }] of this.#elements)
      element.ariaPressed = String(this.#selected.has(handle));
    this.#host.onSelection();
  }

  /** @param {number} handle */
  toggle(handle) {
    const others = [...this.#selected].filter((other) => other !== handle);
    this.select(this.#selected.has(handle) ? others : [...others, handle]);
  }

  /**
   * The selection if it holds this card, or else the card alone.
   * @param {Located} located
   */
  groupOf(located) {
    return this.#selected.has(located.card.handle) ? this.selection : [located];
  }

  /** @param {EventTarget | null} target */
  cardAt(target) {
    const element = target instanceof Element ? target.closest(".card") : null;
    return element instanceof HTMLElement ? this.byHandle.get(Number(element.dataset.handle)) : undefined;
  }

  /** @param {EventTarget | null} target */
  placeAt(target) {
    const element = target instanceof Element ? target.closest("[data-place]") : null;
    return element instanceof HTMLElement
      ? { element, place: placeOf(this.scene.view, Number(element.dataset.place)) }
      : null;
  }

  /** @param {number} handle */
  elementOf(handle) {
    return this.#elements.get(handle)?.element;
  }

  /**
   * A point of the screen as a position in a part of the table.
   * @param {number} place
   * @param {Point} point
   * @returns {Point}
   */
  positionIn(place, { x, y }) {
    const area = this.#areas.find(({ table }) => table === place);
    const { left = 0, top = 0, width = 1, height = 1 } = area?.spots.getBoundingClientRect() ?? {};
    /** @type {(share: number, step: number) => number} */
    const snap = (share, step) =>
      Math.round(Math.round((Math.min(1, Math.max(0, share)) * EXTENT) / step) * step);
    const down = (y - top) / (height || 1);
    return {
      x: snap((x - left) / (width || 1), SNAP.x),
      y: snap(area?.isMirrored ? 1 - down : down, SNAP.y),
    };
  }
}
