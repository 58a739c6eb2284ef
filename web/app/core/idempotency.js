// Idempotency keys. A request whose answer was lost keeps its key, so that the user's retry takes effect only once.

/** The POST routes that honour `Idempotency-Key`. */
const KEYED_ROUTES = new Set([
  "/decks",
  "/decks/{id}/comments",
  "/decks/{id}/fork",
  "/decks/{id}/revisions/{revision}/restore",
  "/games",
  "/games/{id}/actions",
  "/games/{id}/join",
  "/games/{id}/rematch",
  "/simulations",
  "/tunings",
]);
/** After this long, an identical request gets a new key. */
const RETRY_WINDOW_MS = 10 * 60_000;

/** @type {Map<string, { key: string, sentAt: number }>} */
const unanswered = new Map();

/** A value for `Idempotency-Key`. `crypto.randomUUID` would need https. */
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {string} method
 * @param {string} route
 */
export const takesKey = (method, route) => method === "POST" && KEYED_ROUTES.has(route);

/** @param {string} fingerprint The request's address and body. */
export function keyFor(fingerprint) {
  const earlier = unanswered.get(fingerprint);
  const key = earlier && Date.now() - earlier.sentAt < RETRY_WINDOW_MS ? earlier.key : randomKey();
  unanswered.set(fingerprint, { key, sentAt: Date.now() });
  return key;
}

/** @param {string} fingerprint */
export function markAnswered(fingerprint) {
  unanswered.delete(fingerprint);
}
