// A game's frames, from its stream where this tab may hold one, and otherwise by polling.

import { api, fetchApi } from "../../core/api.js";
import { StreamSlot } from "../stream-slot.js";
import { FIRST_RETRY_MS, messages, pause, withRetries } from "../stream.js";

const POLL_MS = 2000;

/**
 * Each frame after `version`, once and in order, over as many connections as it takes.
 * @param {{ id: string, seat: number | null, version: number }} game
 * @param {AbortSignal} lifetime
 * @param {(isOnline: boolean) => void} onConnection
 * @returns {AsyncGenerator<Schema<"GameFrame">>}
 */
export async function* frames({ id, seat, version }, lifetime, onConnection) {
  const done = new AbortController();
  const signal = AbortSignal.any([lifetime, done.signal]);
  const slot = new StreamSlot("game", signal);
  const path = { id };

  /**
   * @param {AbortSignal} until
   * @returns {AsyncGenerator<Schema<"GameFrame">>}
   */
  async function* stream(until) {
    const query = { seat, after: version };
    const connect = () => fetchApi("GET", "/games/{id}/events", { path, query, signal });
    const response = await withRetries(connect, signal, onConnection);
    for await (const data of messages(response, until)) yield JSON.parse(data);
  }

  /** The connection is closed before any frame is shown, since showing one needs a connection too. */
  async function poll() {
    const latest = await withRetries(() => api.get("/games/{id}", { path, signal }), signal, onConnection);
    if (latest.version <= version) return [];
    const missed = [];
    for await (const frame of stream(signal)) {
      missed.push(frame);
      if (frame.version >= latest.version) break;
    }
    return missed;
  }

  try {
    for (;;) {
      const { isHeld, changed } = slot;
      for await (const frame of isHeld ? stream(changed) : await poll()) {
        signal.throwIfAborted();
        version = frame.version;
        yield frame;
        if (frame.status === "finished") return;
      }
      await pause(isHeld ? FIRST_RETRY_MS : POLL_MS, AbortSignal.any([signal, changed]));
    }
  } finally {
    done.abort();
  }
}
