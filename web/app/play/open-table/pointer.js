// Tells a mouse's or a finger's gestures apart: a tap, a double tap, a long press and a drag.

import { dragBox, dragCards } from "./dragging.js";
import { isOpenTo, mayHandle } from "./model.js";

/** @import { Board } from "./board.js" */
/** @import { Action, Located, Point } from "./model.js" */

/**
 * @typedef {object} Gestures
 * @property {(card: Located | undefined, adds: boolean) => void} onTap `adds` keeps what is selected.
 * @property {(card: Located) => void} onDoubleTap
 * @property {(target: EventTarget | null, point: Point) => void} onMenu
 * @property {(action: Action) => void} onDrop
 */

const DRAG_PIXELS = 6;
const LONG_PRESS_MS = 450;
const DOUBLE_TAP_MS = 350;

/**
 * @param {Board} board
 * @param {Gestures} gestures
 * @param {AbortSignal} signal
 */
export function followPointer(board, gestures, signal) {
  let lastTap = { handle: -1, at: 0 };
  let isTouching = false;
  /** The click that ends a drag or a long press must not press what is under it. */
  let ignoresClick = false;

  /**
   * @param {Located | undefined} card
   * @param {PointerEvent} event
   */
  function tap(card, event) {
    const isDouble =
      card && card.card.handle === lastTap.handle && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
    lastTap = { handle: card && !isDouble ? card.card.handle : -1, at: event.timeStamp };
    if (isDouble) gestures.onDoubleTap(card);
    else
      gestures.onTap(card, event.shiftKey || event.ctrlKey || event.metaKey || event.pointerType === "touch");
  }

  /** @param {PointerEvent} down */
  function press(down) {
    const { target, pointerId } = down;
    isTouching = down.pointerType === "touch";
    ignoresClick = false;
    const card = board.cardAt(target);
    if (down.button !== 0 || !down.isPrimary || !(target instanceof Element) || !board.placeAt(target))
      return;
    const start = { x: down.clientX, y: down.clientY };
    const pressing = new AbortController();
    const options = { signal: AbortSignal.any([signal, pressing.signal]) };
    /** @type {import("./dragging.js").Drag | undefined} */
    let drag;
    const hold = () => {
      ignoresClick = true;
      pressing.abort();
      gestures.onMenu(target, start);
    };
    const timer = isTouching ? setTimeout(hold, LONG_PRESS_MS) : undefined;
    options.signal.addEventListener("abort", () => {
      clearTimeout(timer);
      drag?.end();
    });
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (event.pointerId !== pointerId) return;
      if (!drag && Math.hypot(event.clientX - start.x, event.clientY - start.y) < DRAG_PIXELS) return;
      clearTimeout(timer);
      ignoresClick = true;
      drag ??= beginDrag(board, target, start);
      if (drag) drag.move(event);
      else pressing.abort();
    };
    /** @param {PointerEvent} event */
    const release = (event) => {
      if (event.pointerId !== pointerId) return;
      const action = drag?.drop(event);
      pressing.abort();
      if (action) gestures.onDrop(action);
      else if (!drag && !target.closest(".stack-of-cards")) tap(card, event);
    };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", () => pressing.abort(), options);
    addEventListener("keydown", ({ key }) => key === "Escape" && pressing.abort(), options);
  }

  /** @param {MouseEvent} event */
  function openMenu(event) {
    if (!board.placeAt(event.target)) return;
    event.preventDefault();
    // A long press has its own timer, since not every phone sends this event.
    if (!isTouching) gestures.onMenu(event.target, { x: event.clientX, y: event.clientY });
  }

  /** @param {MouseEvent} event */
  function swallowClick(event) {
    if (ignoresClick && event.detail > 0) {
      event.stopPropagation();
      event.preventDefault();
    }
    ignoresClick = false;
  }

  /**
   * Keys act on a focused card before the one under the pointer, so a press must not leave the focus on a card.
   * @param {MouseEvent} event
   */
  function dropFocus(event) {
    if (!board.cardAt(event.target)) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  board.element.addEventListener("mousedown", dropFocus, { signal });
  board.element.addEventListener("pointerdown", press, { signal });
  board.element.addEventListener("contextmenu", openMenu, { signal });
  addEventListener("pointerdown", () => (ignoresClick = false), { signal, capture: true });
  addEventListener("click", swallowClick, { signal, capture: true });
}

/**
 * @param {Board} board
 * @param {Element} target
 * @param {Point} start
 */
function beginDrag(board, target, start) {
  const { seat, mayAct } = board.scene;
  const card = board.cardAt(target);
  const under = board.placeAt(target);
  if (!under || !mayAct) return undefined;
  if (card) {
    const cards = board.groupOf(card).filter((located) => mayHandle(located, seat));
    return cards.length ? dragCards(board, cards, target, start) : undefined;
  }
  const { element, place } = under;
  if (!element.matches(".stack-of-cards")) return dragBox(board, element, start);
  const mayTake = place.kind === "pile" && place.count > 0 && (place.face_up || isOpenTo(place, seat));
  return mayTake ? dragCards(board, place, element, start) : undefined;
}
