// Who is signed in. The tokens are in local storage, so that all tabs share one sign-in.

import { onStored, recall, store } from "./storage.js";

/**
 * A session that the server has ended keeps its `username` alone, so that the user's drafts stay visible.
 * @typedef {{ username: string, access_token: string, refresh_token: string, expires_at: number }} Session
 * @typedef {{ hasLeft: boolean }} UserChange `hasLeft` if a user signed out, or another signed in.
 */

const KEY = "session";
const changes = new EventTarget();
let known = { user: username(), owner: lastUsername() };

/** @returns {Session | null} */
export function session() {
  const stored = recall(KEY);
  return stored?.access_token ? stored : null;
}

export function username() {
  return session()?.username ?? null;
}

/**
 * Who is signed in, or was until the session expired.
 * @returns {string | null}
 */
export function lastUsername() {
  return recall(KEY)?.username ?? null;
}

/** Whether the server has ended the sign-in, and the user has not yet signed in again or out. */
export function hasLapsed() {
  return lastUsername() !== null && username() === null;
}

/**
 * @param {string} name
 * @param {Schema<"TokenPair">} tokens
 */
export function startSession(name, { access_token, refresh_token, expires_in }) {
  store(KEY, { username: name, access_token, refresh_token, expires_at: Date.now() + expires_in * 1000 });
  announce();
}

/** The server no longer honours the tokens. */
export function lapseSession() {
  store(KEY, { username: lastUsername() });
  announce();
}

export function endSession() {
  store(KEY, null);
  announce();
}

/**
 * @param {(change: UserChange) => void} listener Called on signing in or out, in this tab or another.
 * @param {AbortSignal} [signal]
 */
export function onUserChange(listener, signal) {
  changes.addEventListener("change", (event) => listener(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}

function announce() {
  const before = known;
  known = { user: username(), owner: lastUsername() };
  const hasLeft = before.owner !== null && before.owner !== known.owner;
  if (hasLeft || before.user !== known.user)
    changes.dispatchEvent(new CustomEvent("change", { detail: { hasLeft } }));
}

onStored(KEY, announce);
