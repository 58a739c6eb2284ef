import { fill, h } from "../core/dom.js";
import { plural } from "../core/text.js";
import { cardPicture } from "../ui/card-picture.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";

/**
 * @param {{ card: Card, count: number }[]} deck
 * @param {number} handSize
 */
export function showSampleHand(deck, handSize) {
  const hand = h("ul.plain.card-pictures.sample-hand", { "aria-label": "Hand" });
  const left = h("span.muted.grow", { role: "status" });
  /** @type {Card[]} */
  let pile = [];
  const draw = () => {
    const [card] = pile.splice(Math.floor(Math.random() * pile.length), 1);
    if (card) hand.append(h("li", cardPicture(card)));
    fill(left, `${plural(pile.length, "card")} left`);
  };
  const deal = () => {
    pile = deck.flatMap(({ card, count }) => Array(count).fill(card));
    fill(hand);
    for (let drawn = 0; drawn < handSize; drawn++) draw();
  };
  deal();
  const controls = h(
    "div.row",
    left,
    button("Draw a card", draw, { "data-repeats": true }),
    button("New hand", deal, { class: "primary", autofocus: true, "data-repeats": true }),
  );
  return openDialog("Sample hand", () => [controls, hand], { wide: true });
}
