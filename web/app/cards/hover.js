import { h } from "../core/dom.js";
import { cardPicture } from "../ui/card-picture.js";

const WIDTH = 252;
const HEIGHT = 352;
const GAP = 12;

/**
 * Shows a card's picture while the mouse is over an element: beside the line of a list that holds it, or else
 * beside the element itself.
 * @param {HTMLElement} anchor
 * @param {Card} card
 * @param {string | null} [set]
 */
export function previewOnHover(anchor, card, set) {
  anchor.addEventListener("pointerenter", ({ pointerType }) => {
    if (pointerType !== "mouse") return;
    const box = (anchor.closest(".line") ?? anchor).getBoundingClientRect();
    const left =
      box.left > WIDTH + 2 * GAP ? box.left - WIDTH - GAP : Math.min(box.right + GAP, innerWidth - WIDTH);
    const top = Math.max(GAP, Math.min(box.top - HEIGHT / 2, innerHeight - HEIGHT - GAP));
    const style = { left: `${left}px`, top: `${top}px`, width: `${WIDTH}px` };
    const picture = h(
      "div.card-preview",
      { style, "aria-hidden": true },
      cardPicture(card, { eager: true, large: true, set: set ?? undefined }),
    );
    // As a sibling, it is removed together with the anchor.
    anchor.after(picture);
    anchor.addEventListener("pointerleave", () => picture.remove(), { once: true });
  });
}
