// Server-Sent Events, read with `fetch` since an `EventSource` cannot send a token.

import { ApiError, isAbort } from "../core/api.js";

/** The server sends something every 15 seconds, so a connection this quiet is dead. */
const SILENCE_MS = 40_000;
export const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 10_000;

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
 * Does `work` until the network and the server let it succeed, with exponential backoff.
 * @template T
 * @param {() => Promise<T>} work
 * @param {AbortSignal} signal
 * @param {(isOnline: boolean) => void} [onConnection]
 */
export async function withRetries(work, signal, onConnection) {
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(2 * wait, LAST_RETRY_MS)) {
    try {
      const result = await work();
      onConnection?.(true);
      return result;
    } catch (error) {
      const isTransient =
        error instanceof ApiError && ([0, 408, 429].includes(error.status) || error.status >= 500);
      // The browser's Stop button aborts requests too.
      if (signal.aborted || !(isTransient || isAbort(error))) throw error;
    }
    onConnection?.(false);
    await pause(wait, signal);
    signal.throwIfAborted();
  }
}

/**
 * The data of each whole message, until the connection ends, breaks or falls silent.
 * @param {Response} response
 * @param {AbortSignal} until Closes the connection.
 */
export async function* messages(response, until) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) return;
  const close = () => reader.cancel().catch(() => {});
  until.addEventListener("abort", close);
  try {
    let rest = "";
    while (!until.aborted) {
      const timer = setTimeout(close, SILENCE_MS);
      const chunk = await reader.read().catch(() => null);
      clearTimeout(timer);
      if (!chunk || chunk.done) return;
      const blocks = (rest + chunk.value).split("\n\n");
      rest = blocks.pop() ?? "";
      yield* blocks.flatMap((block) => /^data: ?([^\n]*)/m.exec(block)?.[1] ?? []);
    }
  } finally {
    until.removeEventListener("abort", close);
    close();
  }
}
