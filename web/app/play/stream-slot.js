// A browser opens at most six HTTP/1.1 connections to a host, for all its tabs together. If each tab held a stream,
// the seventh would wait for ever. So the most recently used tabs hold streams, and the others poll.
//
// The tabs' order is a list in local storage, since Web Locks need https. A lost update or a crashed tab only makes
// some tab poll until it is next used.

import { randomKey } from "../core/api.js";
import { onStored, recall, store } from "../core/storage.js";

/** Together they leave two connections for ordinary requests. */
const CAPACITY = { game: 3, inbox: 1 };
/** The list is cut to this length, so that crashed tabs do not pile up in it. */
const MOST_TABS = 50;

export class StreamSlot {
  #id = randomKey();
  #key;
  #capacity;
  #change = new AbortController();
  /** Whether this tab may keep a stream open. */
  isHeld = false;

  /**
   * @param {keyof typeof CAPACITY} kind
   * @param {AbortSignal} signal Gives the slot up for good.
   */
  constructor(kind, signal) {
    signal.throwIfAborted();
    this.#key = `streams.${kind}`;
    this.#capacity = CAPACITY[kind];
    for (const type of ["focus", "pageshow", "pointerdown", "keydown"])
      addEventListener(type, () => this.#claim(), { signal });
    addEventListener("pagehide", () => this.#release(), { signal });
    signal.addEventListener("abort", () => this.#release());
    onStored(this.#key, () => this.#update(), signal);
    this.#claim();
  }

  /** Aborts when `isHeld` next changes. */
  get changed() {
    return this.#change.signal;
  }

  /** @returns {string[]} The most recently used first. */
  #tabs() {
    return recall(this.#key) ?? [];
  }

  #otherTabs() {
    return this.#tabs().filter((id) => id !== this.#id);
  }

  #claim() {
    if (this.#tabs()[0] !== this.#id) store(this.#key, [this.#id, ...this.#otherTabs()].slice(0, MOST_TABS));
    this.#update();
  }

  #release() {
    const others = this.#otherTabs();
    store(this.#key, others.length ? others : null);
    this.#update();
  }

  #update() {
    const isHeld = this.#tabs().slice(0, this.#capacity).includes(this.#id);
    if (isHeld === this.isHeld) return;
    this.isHeld = isHeld;
    const change = this.#change;
    this.#change = new AbortController();
    change.abort();
  }
}
