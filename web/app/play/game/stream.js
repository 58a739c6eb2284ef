// A game's Server-Sent Events, read with `fetch` since an `EventSource` cannot send a token.

import { ApiError, fetchApi, isAbort } from "../../core/api.js";

/** The server sends something every 15 seconds, so a connection this quiet is dead. */
const SILENCE_MS = 40_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 10_000];

/**
 * @param {number} duration In milliseconds.
 * @param {AbortSignal} signal Ends the pause early.
 * @returns {Promise<void>}
 */
export function pause(duration, signal) {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", finish);
      resolve();
    };
    const timer = setTimeout(finish, signal.aborted ? 0 : duration);
    signal.addEventListener("abort", finish);
  });
}

/**
 * Does `work` until the network and the server let it succeed, waiting longer each time.
 * @template T
 * @param {() => Promise<T>} work
 * @param {AbortSignal} signal
 * @param {(isOnline: boolean) => void} onLink
 */
export async function persist(work, signal, onLink) {
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(2 * wait, LAST_RETRY_MS)) {
    try {
      const result = await work();
      onLink(true);
      return result;
    } catch (error) {
      const mayPass =
        error instanceof ApiError && ([0, 408, 429].includes(error.status) || error.status >= 500);
      // The browser's Stop button aborts requests too.
      if (signal.aborted || !(mayPass || isAbort(error))) throw error;
    }
    onLink(false);
    await pause(wait, signal);
    signal.throwIfAborted();
  }
}

/**
 * Each frame after `version`, once and in order, over as many connections as it takes.
 * @param {{ id: string, seat: number | null, version: number }} game
 * @param {AbortSignal} signal
 * @param {(isOnline: boolean) => void} onLink
 * @returns {AsyncGenerator<Schema<"GameFrame">>}
 */
export async function* frames({ id, seat, version }, signal, onLink) {
  const connect = () =>
    fetchApi("GET", "/games/{id}/events", { path: { id }, query: { seat, after: version }, signal });
  for (;;) {
    for await (const data of messages(await persist(connect, signal, onLink))) {
      /** @type {Schema<"GameFrame">} */
      const frame = JSON.parse(data);
      signal.throwIfAborted();
      version = frame.version;
      yield frame;
      if (frame.status === "finished") return;
    }
    await pause(FIRST_RETRY_MS, signal);
  }
}

/**
 * The data of each whole message, until the connection ends, breaks or falls silent.
 * @param {Response} response
 */
async function* messages(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const timer = setTimeout(() => reader.cancel(), SILENCE_MS);
    const chunk = await reader.read().catch(() => null);
    clearTimeout(timer);
    if (!chunk || chunk.done) return;
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop() ?? "";
    yield* blocks.flatMap((block) => /^data: ?([^\n]*)/m.exec(block)?.[1] ?? []);
  }
}
