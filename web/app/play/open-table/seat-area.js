// One seat's part of the board, or the shared part: a name, counters, piles, and the surface where cards lie.

import { fill, h } from "../../core/dom.js";
import { caption, plural } from "../../core/text.js";
import { cardFace, cardName, faceKey } from "./card-element.js";
import { placeOf, placeTitle, playerOf } from "./model.js";

/** @import { GameCards } from "../game/cards.js" */
/** @import { Place, Scene } from "./model.js" */

/**
 * @typedef {object} CounterControls
 * @property {(seat: number, name: string, amount: number) => unknown} change
 * @property {(seat: number, counter?: Schema<"OpenTableCounter">) => unknown} edit Without a counter it adds one.
 */

export class SeatArea {
  /** Its box is the range of the cards' centres. */
  spots = h("div.spots");
  #seat;
  #controls;
  #name = h("b.truncate");
  #counters = h("div.counters");
  #countersKey = "";
  #piles;

  /**
   * @param {number | null} seat Null for the shared part.
   * @param {Scene} scene
   * @param {CounterControls} controls
   */
  constructor(seat, scene, controls) {
    this.#seat = seat;
    this.#controls = controls;
    const places = scene.view.places.filter((place) => place.seat === seat);
    const isOwnHand = (/** @type {Place} */ { kind }) => kind === "hand" && seat === scene.seat;
    this.table = /** @type {Place} */ (places.find(({ kind }) => kind === "table")).id;
    // An opponent sits across the table, so the rows that face each other meet in the middle.
    this.isMirrored = seat !== null && seat !== (scene.seat ?? 0);
    this.#piles = places
      .filter((place) => place.kind !== "table" && !isOwnHand(place))
      .map(({ id }) => new PileElement(id));
    const label = seat === null ? "Shared" : scene.who(seat);
    this.element = h(
      "section.seat",
      { "aria-label": label, class: seat === null ? "shared" : `colour-${seat}` },
      h(
        "div.seat-layout",
        h(
          "div.rail",
          h("div.identity", this.#name, this.#counters),
          h(
            "div.piles",
            this.#piles.map(({ element }) => element),
          ),
        ),
        h(
          "div.playing-area",
          { role: "group", "aria-label": `${label}: table`, "data-place": this.table },
          this.spots,
        ),
      ),
    );
  }

  /**
   * @param {Scene} scene
   * @param {GameCards} cards
   */
  show(scene, cards) {
    const { view, mayAct } = scene;
    const seat = this.#seat;
    for (const pile of this.#piles) pile.show(scene, cards);
    if (seat === null) return fill(this.#name, "Shared");
    const { counters, has_left } = playerOf(view, seat);
    fill(this.#name, scene.who(seat), has_left && h("small", " has left"));
    this.element.classList.toggle("has-turn", view.turn.seat === seat);
    this.element.classList.toggle("has-left", has_left);
    if (this.#countersKey === (this.#countersKey = JSON.stringify([counters, mayAct]))) return;
    const add = { type: "button", title: "Add a counter", "aria-label": "Add a counter", "data-key": "add" };
    fill(
      this.#counters,
      counters.map((counter) => this.#counter(seat, counter, mayAct)),
      mayAct && h("button.add-counter", { ...add, onclick: () => this.#controls.edit(seat) }, "+"),
    );
  }

  /**
   * @param {number} seat
   * @param {Schema<"OpenTableCounter">} counter
   * @param {boolean} mayAct
   */
  #counter(seat, counter, mayAct) {
    const { name, value } = counter;
    /** @type {(label: string, onclick: () => unknown, ...content: Child[]) => HTMLElement} */
    const control = (label, onclick, ...content) => {
      const props = { type: "button", "aria-label": label, "data-key": label, "data-repeats": true };
      return h("button", { ...props, disabled: !mayAct, onclick }, content);
    };
    const edit = () => this.#controls.edit(seat, counter);
    return h(
      "div.counter",
      { role: "group", "aria-label": name },
      mayAct && control(`One less ${name}`, () => this.#controls.change(seat, name, -1), "−"),
      control(`${name}: ${value}`, edit, h("small.truncate", name), h("b", value)),
      mayAct && control(`One more ${name}`, () => this.#controls.change(seat, name, 1), "+"),
    );
  }
}

/** A pile, or another's hand, shown by its top card. */
class PileElement {
  #id;
  #top = h("span.top");
  #count = h("span.count");
  #label = h("span.label.truncate");
  #face = "";

  /** @param {number} id */
  constructor(id) {
    this.#id = id;
    this.element = h(
      "button.stack-of-cards",
      { type: "button", "data-place": id },
      this.#top,
      this.#count,
      this.#label,
    );
  }

  /**
   * @param {Scene} scene
   * @param {GameCards} cards
   */
  show(scene, cards) {
    const place = placeOf(scene.view, this.#id);
    const { count, looking, kind } = place;
    const top =
      kind === "pile"
        ? place.cards.find(({ position }, index) => index === 0 && (place.face_up || !position))
        : undefined;
    if (this.#face !== (this.#face = `${count > 0} ${faceKey(top, cards)}`))
      fill(this.#top, count > 0 && cardFace(top, cards));
    const lookers = looking.length > 0 && `seen by ${looking.map(scene.who).join(", ")}`;
    const facts = [
      placeTitle(place, scene),
      plural(count, "card"),
      top && `${cardName(top, cards)} on top`,
      lookers,
    ];
    this.element.ariaLabel = this.element.title = facts.filter(Boolean).join(", ");
    this.element.classList.toggle("is-hand", kind === "hand");
    this.element.classList.toggle("is-thick", count > 1);
    this.element.classList.toggle("is-seen", Boolean(lookers));
    this.#count.textContent = String(count);
    this.#label.textContent = caption(place.name);
  }
}
