// A search result in the editor, with the buttons that add and remove it.

import { cardLine, costPip, showCard } from "../cards/facts.js";
import { richText } from "../cards/rich-text.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { cardPicture } from "../ui/card-picture.js";
import { iconButton } from "../ui/controls.js";

/**
 * @param {Card} card
 * @param {System} system
 * @param {"pictures" | "list"} view
 * @param {(count: number) => void} adjust Adds copies, or with a negative count removes them.
 */
export function offer(card, system, view, adjust) {
  const small = { class: "quiet small square", tabindex: -1 };
  const look = iconButton("search", `Look at ${card.name}`, () => showCard(card, system), small);
  const less = iconButton("minus", `Remove ${card.name}`, () => adjust(-1), {
    ...small,
    class: "quiet small square less",
    "data-repeats": true,
  });
  const words = () =>
    h(
      "span.grow",
      h("b", card.name),
      " ",
      h("small", cardLine(card, system)),
      h("span.text", richText(card.text, system)),
    );
  /** @param {KeyboardEvent} event */
  const onkeydown = ({ key }) => {
    if (key === "+" || key === "=") adjust(1);
    if (key === "-") adjust(-1);
    if (key === "i") showCard(card, system);
  };
  const costs = h("div.costs", { id: uniqueId() });
  const add = h(
    "button.bare",
    {
      type: "button",
      "aria-label": `Add ${card.name}`,
      "aria-describedby": costs.id,
      "data-key": card.id,
      "data-repeats": true,
      onclick: () => adjust(1),
      onkeydown,
    },
    view === "list" ? [costPip(card, system), words()] : cardPicture(card),
  );
  const tools = h("div.offer-tools", less, look);
  return h("li.offer", { class: view === "pictures" && "stacked" }, add, costs, h("b.copies"), tools);
}

/**
 * Updates a result's count of copies in the deck, and its costs.
 * @param {Element} item
 * @param {number} copies
 * @param {Child} costs
 */
export function updateOffer(item, copies, costs) {
  item.classList.toggle("held", copies > 0);
  item.querySelector(".copies")?.replaceChildren(copies ? `×${copies}` : "");
  const place = item.querySelector(".costs");
  if (place) fill(place, costs);
}
