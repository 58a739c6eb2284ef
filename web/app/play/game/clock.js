// The time left for a move, by the server's clock. The device's own may be set wrong by any amount.

import { api } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { duration } from "../seats.js";
import { pause } from "../stream.js";

const URGENT_SECONDS = 15;
const TICK_MS = 250;
/** A deadline moves without a frame when the service has been down, so it is read again this often. */
const SYNC_MS = 10_000;
const OVERDUE_SYNC_MS = 1000;

/**
 * When the first running clock runs out.
 * @param {Schema<"Game">} game
 */
export const firstDeadline = ({ seats }) => seats.flatMap(({ deadline }) => deadline ?? []).sort()[0] ?? null;

export class GameClock {
  element = h("span.badge.clock", { role: "timer", "aria-label": "Time left for the move", hidden: true });
  #id;
  #signal;
  #version = 0;
  /** @type {string | null} */
  #deadline = null;
  /** @type {number | null} The server's time, less `performance.now()`. */
  #offset = null;
  #lastSync = 0;

  /**
   * @param {Schema<"Game">} game Just read.
   * @param {AbortSignal} signal
   */
  constructor(game, signal) {
    this.#id = game.id;
    this.#signal = signal;
    if (!game.turn_seconds) return;
    this.#noteServerTime(game);
    const timer = setInterval(() => this.#draw(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    // `performance.now()` may stand still while the device sleeps.
    document.addEventListener("visibilitychange", () => (this.#lastSync = -Infinity), { signal });
    this.#keepInSync();
  }

  /**
   * @param {number} version
   * @param {string | null} deadline That version's.
   */
  set(version, deadline) {
    this.#version = version;
    this.#deadline = deadline;
    this.#draw();
  }

  /** Null while no clock runs, or the server's time is unknown. */
  #secondsLeft() {
    if (!this.#deadline || this.#offset === null) return null;
    return Math.max(0, Math.floor((Date.parse(this.#deadline) - this.#offset - performance.now()) / 1000));
  }

  #draw() {
    const seconds = this.#secondsLeft();
    this.element.hidden = seconds === null;
    if (seconds === null) return;
    this.element.textContent = duration(seconds);
    this.element.classList.toggle("bad", seconds <= URGENT_SECONDS);
  }

  /** @param {Schema<"Game">} game */
  #noteServerTime({ now }) {
    this.#lastSync = performance.now();
    if (now) this.#offset = Date.parse(now) - this.#lastSync;
  }

  async #keepInSync() {
    const signal = this.#signal;
    for (; !signal.aborted; await pause(TICK_MS, signal)) {
      const interval = this.#secondsLeft() ? SYNC_MS : OVERDUE_SYNC_MS;
      if (!this.#deadline || document.hidden || performance.now() - this.#lastSync < interval) continue;
      this.#lastSync = performance.now();
      // The page reports a lost connection itself, and the countdown goes on meanwhile.
      const game = await api.get("/games/{id}", { path: { id: this.#id }, signal }).catch(() => null);
      if (!game) continue;
      this.#noteServerTime(game);
      if (game.version === this.#version) this.set(game.version, firstDeadline(game));
    }
  }
}
