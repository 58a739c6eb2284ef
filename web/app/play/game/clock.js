import { h } from "../../core/dom.js";
import { duration } from "../seats.js";

const URGENT_SECONDS = 15;

/**
 * Counts down to the deadline that it was last given.
 * @param {AbortSignal} signal
 */
export function gameClock(signal) {
  const element = h("span.badge.clock", {
    role: "timer",
    "aria-label": "Time left for the move",
    hidden: true,
  });
  /** @type {string | null} */
  let deadline = null;
  const tick = () => {
    element.hidden = !deadline;
    if (!deadline) return;
    const seconds = Math.max(0, Math.ceil((Date.parse(deadline) - Date.now()) / 1000));
    element.textContent = duration(seconds);
    element.classList.toggle("bad", seconds <= URGENT_SECONDS);
  };
  const timer = setInterval(tick, 500);
  signal.addEventListener("abort", () => clearInterval(timer));
  /** @param {string | null} time */
  const set = (time) => {
    deadline = time;
    tick();
  };
  return { element, set };
}
