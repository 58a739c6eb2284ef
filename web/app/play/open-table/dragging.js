// Dragging cards from place to place, and dragging a box around cards to select them.

import { h } from "../../core/dom.js";
import { handlesOf, playerOf } from "./model.js";

/** @import { Board } from "./board.js" */
/** @import { Action, Located, Place, Point } from "./model.js" */

/**
 * @typedef {object} Drag
 * @property {(event: PointerEvent) => void} move
 * @property {(event: PointerEvent) => Action | undefined} drop
 * @property {() => void} end It is called whether or not there was a drop.
 */

/** @param {Element} element */
function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/**
 * Copies of the cards follow the pointer, so that others' moves can redraw the board meanwhile.
 * @param {Board} board
 * @param {Located[] | Place} dragged Some cards, or a pile for its top card.
 * @param {Element} grabbed
 * @param {Point} start
 * @returns {Drag}
 */
export function dragCards(board, dragged, grabbed, start) {
  const cards = Array.isArray(dragged) ? dragged : [];
  const sources = cards.length
    ? handlesOf(cards).flatMap((handle) => board.elementOf(handle) ?? [])
    : [grabbed];
  const ghosts = sources.flatMap((source) => {
    const face = source.querySelector(".face");
    if (!(face instanceof HTMLElement)) return [];
    const centre = centreOf(face);
    const rotate = getComputedStyle(source).getPropertyValue("--degrees") || "0deg";
    const style = { left: `${centre.x}px`, top: `${centre.y}px`, width: `${face.offsetWidth}px`, rotate };
    return { centre, element: h("div.ghost", { style }, face.cloneNode(true)) };
  });
  const layer = h(
    "div.drag-layer",
    { "aria-hidden": true },
    ghosts.map(({ element }) => element),
  );
  board.element.append(layer);
  for (const source of sources) source.classList.add("lifted");
  /** @type {HTMLElement | undefined} */
  let over;
  /** @param {PointerEvent} event */
  const targetOf = ({ clientX, clientY }) => board.placeAt(document.elementFromPoint(clientX, clientY));
  return {
    move(event) {
      layer.style.translate = `${event.clientX - start.x}px ${event.clientY - start.y}px`;
      over?.classList.remove("drop-target");
      over = targetOf(event)?.element;
      over?.classList.add("drop-target");
    },
    drop(event) {
      const target = targetOf(event);
      if (!target) return undefined;
      const { place } = target;
      const centres = ghosts.map(({ centre }) => ({
        x: centre.x + event.clientX - start.x,
        y: centre.y + event.clientY - start.y,
      }));
      const landing =
        place.kind === "table"
          ? {
              at: centres.map((centre) => board.positionIn(place.id, centre)),
              face_down: event.shiftKey || undefined,
            }
          : { position: positionAt(target.element, cards, place, event) };
      if (!Array.isArray(dragged)) return fromTop(board, dragged, place, landing);
      const isBackOnItsPile =
        landing.position === undefined &&
        place.kind !== "table" &&
        cards.every((card) => card.place.id === place.id);
      return isBackOnItsPile
        ? undefined
        : { type: "move", cards: handlesOf(cards), to: place.id, ...landing };
    },
    end() {
      layer.remove();
      over?.classList.remove("drop-target");
      for (const source of sources) source.classList.remove("lifted");
    },
  };
}

/**
 * @param {Board} board
 * @param {Place} pile
 * @param {Place} place
 * @param {{ at?: Point[], position?: number }} landing
 * @returns {Action | undefined}
 */
function fromTop({ scene: { view, seat } }, { id: from }, { id: to }, landing) {
  if (to === playerOf(view, seat ?? 0).places.hand) return { type: "draw", count: 1, from };
  return from === to && !landing.position ? undefined : { type: "move_from", from, to, ...landing };
}

/**
 * Where cards land in a pile or a hand. Among cards that are spread out in order, it is where they were dropped.
 * @param {HTMLElement} target
 * @param {Located[]} dragged
 * @param {Place} place
 * @param {PointerEvent} event
 */
function positionAt(target, dragged, place, { clientX, clientY, shiftKey }) {
  if (!target.matches(".own-hand, .in-order")) return shiftKey ? -1 : undefined;
  const isHand = place.kind === "hand";
  const all = [...target.children].filter((child) => child instanceof HTMLElement);
  const others = all.filter((child) => !child.matches(".lifted"));
  const isBefore = (/** @type {Element} */ child) => {
    const { top, bottom } = child.getBoundingClientRect();
    return (!isHand && bottom < clientY) || ((isHand || top <= clientY) && centreOf(child).x < clientX);
  };
  const before = others.filter(isBefore);
  if (isHand) return before.length === others.length ? -1 : before.length;
  // Positions count the cards that the user does not see too, but not those that are being moved.
  const last = Number(before.at(-1)?.dataset.position ?? -1);
  const leaving = all.filter((child) => child.matches(".lifted") && Number(child.dataset.position) < last);
  return last + 1 - (dragged.length ? leaving.length : 0);
}

/**
 * @param {Board} board
 * @param {Element} within
 * @param {Point} start
 * @returns {Drag}
 */
export function dragBox(board, within, start) {
  const box = h("div.selection-box");
  const kept = handlesOf(board.selection);
  board.element.append(box);
  return {
    move({ clientX, clientY, shiftKey }) {
      const left = Math.min(start.x, clientX);
      const right = Math.max(start.x, clientX);
      const top = Math.min(start.y, clientY);
      const bottom = Math.max(start.y, clientY);
      Object.assign(box.style, {
        left: `${left}px`,
        top: `${top}px`,
        width: `${right - left}px`,
        height: `${bottom - top}px`,
      });
      const touched = [...within.querySelectorAll(".card")].filter((card) => {
        const bounds = card.getBoundingClientRect();
        return bounds.right > left && bounds.left < right && bounds.bottom > top && bounds.top < bottom;
      });
      board.select([
        ...(shiftKey ? kept : []),
        ...handlesOf(touched.flatMap((card) => board.cardAt(card) ?? [])),
      ]);
    },
    drop: () => undefined,
    end: () => box.remove(),
  };
}
