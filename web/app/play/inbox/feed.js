// What waits for the user, kept up to date on every page. One tab holds the stream of the user's events, and passes
// what it learns to the others.

import { ApiError, api, fetchApi, isAbort } from "../../core/api.js";
import { latest } from "../../core/latest.js";
import { onUserChange, username } from "../../core/session.js";
import { hasOtherUsers } from "../seats.js";
import { StreamSlot } from "../stream-slot.js";
import { FIRST_RETRY_MS, messages, pause, withRetries } from "../stream.js";

/**
 * @typedef {object} Update
 * @property {Schema<"InboxItem">[]} [items] The whole inbox.
 * @property {Schema<"UserEvent">} [event]
 * @property {string} [seen] A game that the user has looked at.
 */

/** For a tab without the stream, in case the tab that holds it has crashed or is frozen. */
const POLL_MS = 30_000;
/** Events come in bursts, which then cost one request. */
const DEBOUNCE_MS = 150;

const otherTabs = new BroadcastChannel("quarterdeck.inbox");
const updates = new EventTarget();
/** @type {Schema<"InboxItem">[]} */
let items = [];
/** Games that began while the user looked elsewhere, and do not wait for the user's move yet. */
const unseenStarts = new Set();
/** @type {string | null} */
let openGame = null;

export function startInbox() {
  let following = new AbortController();
  const restart = () => {
    following.abort();
    following = new AbortController();
    unseenStarts.clear();
    apply({ items: [] });
    if (username()) follow(following.signal).catch(ignoreRefusal);
  };
  otherTabs.onmessage = ({ data }) => data.user === username() && apply(data.update);
  document.addEventListener("visibilitychange", noteSeen);
  onUserChange(restart);
  restart();
}

/** The ids of the games that need the user's attention. */
export const pendingGames = () => [...new Set([...items.map(({ game }) => game.id), ...unseenStarts])];

/** @param {string} id A finished game's. */
export const rematchOffer = (id) =>
  items.find(({ type, game }) => type === "rematch_offer" && game.rematch_of === id)?.game;

/**
 * @param {(update: Update) => void} listener
 * @param {AbortSignal} [signal]
 */
export function onInboxUpdate(listener, signal) {
  updates.addEventListener("update", (event) => listener(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}

/**
 * Says which game this tab shows, until `signal` aborts.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function setOpenGame(id, signal) {
  openGame = id;
  signal.addEventListener("abort", () => (openGame = null));
  noteSeen();
}

/** @param {string} id */
export const isOpenGame = (id) => id === openGame;

function noteSeen() {
  if (openGame && !document.hidden) publish({ seen: openGame });
}

/** @param {Update} update */
function publish(update) {
  otherTabs.postMessage({ user: username(), update });
  apply(update);
}

/** @param {Update} update */
function apply(update) {
  const { event, seen } = update;
  items = update.items ?? items;
  if (seen) unseenStarts.delete(seen);
  if (event?.game) {
    const { type, game } = event;
    if (type === "game_started" && hasOtherUsers(game)) unseenStarts.add(game.id);
    else if (type === "your_turn" || type === "game_ended") unseenStarts.delete(game.id);
    if (type === "game_started" && isOpenGame(game.id)) noteSeen();
  }
  updates.dispatchEvent(new CustomEvent("update", { detail: update }));
}

/** @param {AbortSignal} lifetime */
async function follow(lifetime) {
  const slot = new StreamSlot("inbox", lifetime);
  const refresh = latest(async (signal) => {
    const inbox = await withRetries(() => api.get("/me/inbox", { signal }), signal);
    publish({ items: inbox.items });
  }, lifetime);
  const connect = () => fetchApi("GET", "/me/events", { signal: lifetime });
  while (!lifetime.aborted) {
    const { isHeld, changed } = slot;
    if (isHeld) {
      for await (const data of messages(await withRetries(connect, lifetime), changed)) {
        publish({ event: JSON.parse(data) });
        refresh(DEBOUNCE_MS).catch(ignoreRefusal);
      }
    }
    await pause(isHeld ? FIRST_RETRY_MS : POLL_MS, AbortSignal.any([lifetime, changed]));
    if (!slot.isHeld && !isHeld) await refresh();
  }
}

/**
 * The only lasting refusal is of an ended sign-in, which the page already reports. A change of user aborts.
 * @param {unknown} error
 */
function ignoreRefusal(error) {
  if (!(error instanceof ApiError) && !isAbort(error)) throw error;
}
