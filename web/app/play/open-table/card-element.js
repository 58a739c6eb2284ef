// One card on the screen. Its element lasts for as long as its handle does, so it can glide from spot to spot.

import { fill, h } from "../../core/dom.js";

/** @import { GameCards } from "../game/cards.js" */
/** @import { TableCard } from "./model.js" */

/** The name of the counter that the quick controls add, which is shown as a number alone. */
export const PLAIN_COUNTER = "counter";

/**
 * @param {TableCard} card
 * @param {GameCards} cards
 */
export function cardName({ card, name, back }, cards) {
  if (!card) return name ?? "Face-down card";
  const known = cards.get(card);
  return (back && known.back?.name) || known.name;
}

/**
 * The card's picture and its name. The name shows while the picture loads, and where the picture is too small to read.
 * @param {TableCard | undefined} card
 * @param {GameCards} cards
 * @param {{ large?: boolean }} [options]
 */
export function cardFace(card, cards, { large = false } = {}) {
  if (!card?.card) return card?.name ? h("span.face.named", card.name) : h("span.face.reverse");
  const picture = cards.picture(card.card, { face: card.back ? "back" : "front", large });
  picture.alt = "";
  return h("span.face", picture, h("span.name", cardName(card, cards)));
}

/**
 * What a face depends on.
 * @param {TableCard | undefined} card
 * @param {GameCards} cards
 */
export const faceKey = (card, cards) => JSON.stringify(card && [card.card, card.back, cardName(card, cards)]);

export class CardElement {
  element = h("button.card", { type: "button" });
  #turned = h("span.turned");
  #marks = h("span.marks");
  #face = "";
  #counters = "";

  /** @param {number} handle */
  constructor(handle) {
    this.element.dataset.handle = String(handle);
    this.element.append(this.#turned, this.#marks);
  }

  /**
   * @param {TableCard} card
   * @param {GameCards} cards
   */
  show(card, cards) {
    const { degrees = 0, face_down, token } = card;
    const counters = card.counters?.filter(({ value }) => value !== 0) ?? [];
    if (this.#face !== (this.#face = faceKey(card, cards))) fill(this.#turned, cardFace(card, cards));
    if (this.#counters !== (this.#counters = JSON.stringify(counters))) {
      const mark = counters.map(({ name, value }) =>
        h("span.mark", h("b", value), name !== PLAIN_COUNTER && h("span", ` ${name}`)),
      );
      fill(this.#marks, mark);
    }
    this.element.style.setProperty("--degrees", `${degrees === 270 ? -90 : degrees}deg`);
    this.element.classList.toggle("face-down", Boolean(face_down && card.card));
    this.element.classList.toggle("token", Boolean(token));
    this.element.inert = card.handle < 0;
    const facts = [
      cardName(card, cards),
      token && "token",
      face_down && card.card && "face down",
      degrees && (degrees === 180 ? "upside down" : "sideways"),
      card.attached_to && "attached",
      ...counters.map(({ name, value }) => `${value} ${name}`),
    ];
    this.element.ariaLabel = facts.filter(Boolean).join(", ");
  }
}

/**
 * Gives a parent these children. One that is already in its place is not moved, which would lose its focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}
