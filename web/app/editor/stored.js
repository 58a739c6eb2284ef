// Drafts in local storage: one for each saved deck, and one that has never been saved for each user and for visitors.
// A user's drafts stay when they sign out, but only that user is shown them.

import { lastUsername } from "../core/session.js";
import { recall, store, storedKeys } from "../core/storage.js";
import { blank, differs } from "./content.js";

/** @import { Content } from "./content.js" */

/**
 * @typedef {object} State
 * @property {Content} content
 * @property {Deck | null} saved The revision that the changes were made to.
 * @property {string | null} [owner] Whose it is, until it is saved.
 * @property {boolean} [isGone] The saved deck has been deleted.
 * @property {{ key: string, content: Content } | null} [attempt] A first save whose answer never came.
 */

const PREFIX = "draft.";

/** @param {string | null} [owner] */
const newSlot = (owner) => `${PREFIX}new${owner ? `.${owner}` : ""}`;

/** @param {State} state */
export const slotOf = ({ saved, owner }) => (saved ? PREFIX + saved.id : newSlot(owner));

/** @param {State} state */
export const hasChanges = ({ content, saved, isGone }) =>
  Boolean(isGone) || differs(saved ?? blank(content.format), content);

/** @param {State} state */
function isShown({ saved, owner }) {
  const author = saved ? saved.author : owner;
  return !author || author === lastUsername();
}

/**
 * The unsaved changes to a deck, or with no id the deck that has never been saved, even if it is still empty.
 * @param {string} [id]
 * @returns {State | null}
 */
export function storedDraft(id) {
  const slots = id ? [PREFIX + id] : [newSlot(), newSlot(lastUsername())];
  const states = slots.flatMap((slot) => recall(slot) ?? []).filter(isShown);
  return states.find(hasChanges) ?? states.at(-1) ?? null;
}

/** Every draft that holds work which this user has not saved. */
export function unsavedDrafts() {
  const ids = storedKeys()
    .filter((key) => key.startsWith(PREFIX) && key.split(".")[1] !== "new")
    .map((key) => key.slice(PREFIX.length));
  return [undefined, ...ids].flatMap((id) => storedDraft(id) ?? []).filter(hasChanges);
}

/**
 * A visitor's draft becomes the user's on signing in, unless they have one already.
 * @param {State} state
 */
export function ownerFor({ owner }) {
  const own = recall(newSlot(lastUsername()));
  return owner ?? (own && hasChanges(own) ? null : lastUsername());
}

/**
 * @param {State} before
 * @param {State} after
 */
export function storeDraft(before, after) {
  if (slotOf(before) !== slotOf(after)) store(slotOf(before), null);
  // An empty new draft is kept for its format.
  store(slotOf(after), !after.saved || hasChanges(after) ? after : null);
}

/** @param {string} id */
export const forgetDraft = (id) => store(PREFIX + id, null);

/** For when the account is deleted. */
export function forgetOwnDrafts() {
  for (const state of unsavedDrafts()) if (state.saved || state.owner) store(slotOf(state), null);
}
