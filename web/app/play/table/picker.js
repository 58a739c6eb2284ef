// Narrows the legal actions down to one, a pick at a time.

/** @import { AnyTable, Position, Step } from "./contract.js" */
/** @typedef {{ action: unknown, steps: Step[] }} Route */

/**
 * The way to each action that is listed, or that a template spells out.
 * @param {Pick<AnyTable, "steps" | "expand">} table
 * @param {{ items: unknown[], templates?: unknown[] }} moves
 * @param {Position<unknown, unknown>} position
 * @returns {Route[]}
 */
export function routesTo(table, { items, templates = [] }, position) {
  const actions = [...items, ...templates.flatMap((template) => table.expand?.(template) ?? [])];
  return actions.map((action) => ({ action, steps: table.steps(action, position) }));
}

export class Picker {
  /** @type {Route[]} */
  #routes = [];
  /** @type {Step[]} */
  picked = [];
  /**
   * The steps that may come next, by key.
   * @type {Map<string, Step>}
   */
  offered = new Map();

  /**
   * Picks survive new routes that still allow them, so a teammate's move does not undo one's own.
   * @param {Route[]} routes
   */
  offer(routes) {
    this.#routes = routes;
    this.#settle(this.picked);
    if (!this.offered.size) this.clear();
  }

  clear() {
    this.#settle([]);
  }

  /**
   * Takes an offered step, takes back a picked one, or starts afresh from another first step.
   * @param {string} key
   * @returns {{ action?: unknown } | null} The action, once it is whole. Null if the key leads nowhere.
   */
  pick(key) {
    const undone = this.picked.findIndex((step) => step.key === key);
    const next = this.offered.get(key);
    if (!next && undone >= 0) {
      this.#settle(this.picked.slice(0, undone));
      return {};
    }
    const first = this.#routes.find(({ steps }) => steps[0]?.key === key)?.steps[0];
    const picked = next ? [...this.picked, next] : first && [first];
    if (!picked) return null;
    const whole = this.#following(picked).find(({ steps }) => steps.length === picked.length);
    this.#settle(whole ? [] : picked);
    return { action: whole?.action };
  }

  /** @param {Step[]} picked */
  #following(picked) {
    return this.#routes.filter(({ steps }) => picked.every(({ key }, index) => steps[index]?.key === key));
  }

  /** @param {Step[]} picked */
  #settle(picked) {
    const next = this.#following(picked).flatMap(({ steps }) => steps[picked.length] ?? []);
    this.picked = picked;
    this.offered = new Map(next.map((step) => [step.key, step]));
  }
}
