/**
 * Debounces async work: each call aborts the one before, and starts after a pause.
 * @param {(signal: AbortSignal) => Promise<void>} work It handles its own errors.
 * @param {AbortSignal} lifetime
 * @returns {(pauseMs?: number) => Promise<void>} Resolves when that run has ended, or has been aborted by a later one.
 */
export function latest(work, lifetime) {
  let current = new AbortController();
  lifetime.addEventListener("abort", () => current.abort());
  return async (pauseMs = 0) => {
    current.abort();
    const { signal } = (current = new AbortController());
    if (pauseMs) await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (signal.aborted || lifetime.aborted) return;
    await work(signal).catch((error) => signal.aborted || Promise.reject(error));
  };
}
