// A panel that spreads out the cards of a pile, or of a hand that has been revealed. Play goes on around it.

import { fill, h } from "../../core/dom.js";
import { plural } from "../../core/text.js";
import { button } from "../../ui/controls.js";
import { arrange, cardName } from "./card-element.js";
import { isOpenTo, placeOf, placeTitle } from "./model.js";

/** @import { Place, Scene, TableCard } from "./model.js" */

/** With more cards than this it can be searched by name, and a hidden pile is sorted. */
const FEW = 10;

export class PileViewer {
  #host;
  #redraw;
  /** @type {number | null} */
  #open = null;
  /** @type {number[]} By place: how many cards the user saw there last. */
  #seen = [];
  /** @type {Scene | undefined} */
  #scene;
  #title = h("div.grow");
  #filter = h("input", {
    type: "search",
    placeholder: "Find a card",
    "aria-label": "Find a card",
    oninput: () => this.#redraw(),
  });
  #shuffle = button("Shuffle and close", () => this.close({ shuffles: true }), { class: "small" });
  #list = h("div.spread");
  element = h(
    "section.pile-viewer",
    { hidden: true },
    h(
      "header.row",
      this.#title,
      this.#filter,
      this.#shuffle,
      button("Close", () => this.close(), { class: "small" }),
    ),
    this.#list,
  );

  /**
   * @param {import("./board.js").Host} host
   * @param {() => void} redraw
   */
  constructor(host, redraw) {
    this.#host = host;
    this.#redraw = redraw;
  }

  /** @param {number} place */
  open(place) {
    this.#open = place;
    this.#filter.value = "";
    this.#redraw();
  }

  /** Closing a hidden pile of one's own is what ends the look, so that the others know. */
  close({ shuffles = false } = {}) {
    const place = this.#place;
    this.#open = null;
    if (place && this.#isLookingAt(place))
      this.#host.act({ type: shuffles ? "shuffle" : "stop_looking", place: place.id });
    this.#redraw();
  }

  get isOpen() {
    return this.#open !== null;
  }

  get #place() {
    return this.#scene && this.#open !== null ? placeOf(this.#scene.view, this.#open) : null;
  }

  /** @param {Place} place */
  #isLookingAt(place) {
    return (
      Boolean(this.#scene?.mayAct) &&
      place.kind === "pile" &&
      !place.face_up &&
      isOpenTo(place, this.#scene?.seat ?? null)
    );
  }

  /**
   * @param {Scene} scene
   * @param {(card: TableCard) => HTMLElement} elementFor
   */
  show(scene, elementFor) {
    const { view, seat } = (this.#scene = scene);
    const isHidden = (/** @type {Place} */ place) =>
      !place.face_up && !(place.kind === "hand" && place.seat === seat);
    const shown = view.places.find(
      (place) => isHidden(place) && place.cards.length > (this.#seen[place.id] ?? 0),
    );
    this.#seen = view.places.map(({ cards }) => cards.length);
    if (shown) this.#open = shown.id;
    const place = this.#place;
    if (!place?.cards.length || (place.kind === "hand" && place.seat === seat)) this.#open = null;
    this.element.hidden = this.#open === null;
    if (!place || this.#open === null) {
      this.#filter.value = "";
      return arrange(this.#list, []);
    }
    const isMany = place.cards.length > FEW;
    const isSorted = isMany && !place.face_up && place.cards.length === place.count;
    const name = (/** @type {TableCard} */ card) => cardName(card, this.#host.cards).toLowerCase();
    const cards = place.cards.filter((card) => name(card).includes(this.#filter.value.trim().toLowerCase()));
    if (isSorted) cards.sort((one, other) => name(one).localeCompare(name(other)));
    const order = isSorted ? ", by name" : place.kind === "pile" ? ", top first" : "";
    const amount = place.cards.length < place.count ? `${place.cards.length} of ` : "";
    this.element.ariaLabel = placeTitle(place, scene);
    fill(
      this.#title,
      h("b", this.element.ariaLabel),
      h("small", ` ${amount}${plural(place.count, "card")}${order}`),
    );
    this.#filter.hidden = !isMany;
    this.#shuffle.hidden = !this.#isLookingAt(place);
    this.#list.dataset.place = String(place.id);
    this.#list.classList.toggle("in-order", !isSorted && place.kind === "pile");
    const elements = cards.map((card) => {
      const element = elementFor(card);
      const position = place.face_up ? place.cards.indexOf(card) : (card.position ?? 0);
      element.dataset.position = String(position);
      element.dataset.caption =
        position === 0 ? "Top" : position === place.count - 1 ? "Bottom" : String(position + 1);
      return element;
    });
    arrange(this.#list, elements);
  }
}
