// Keeps a draft and the server's deck in step.

import { api, isAbort, mayHaveSucceeded, isRefusal } from "../core/api.js";
import { randomKey } from "../core/idempotency.js";
import { username } from "../core/session.js";
import { withAccount } from "../ui/sign-in.js";
import { differs } from "./content.js";

/** @import { Content } from "./content.js" */
/** @import { Draft } from "./draft.js" */

const UNTITLED = "Untitled deck";
const PROMPT = { reason: "Decks are saved with an account. Your draft stays just as it is." };
const CHECK_EVERY_MS = 30_000;

/** @type {WeakMap<Draft, Promise<unknown>>} */
const pendingSaves = new WeakMap();

/**
 * Saves any changes, asking for an account or about a conflict if it has to. Saves of one draft are queued.
 * @param {Draft} draft
 * @returns {Promise<Deck | undefined>} Undefined if the user backed out.
 */
export function save(draft) {
  const run = () => withAccount(PROMPT, () => write(draft));
  const queued = (pendingSaves.get(draft) ?? Promise.resolve()).then(run, run);
  pendingSaves.set(draft, queued);
  return queued;
}

/**
 * Fetches the saved deck, to notice a change or a deletion made elsewhere.
 * @param {Draft} draft
 * @param {AbortSignal} [signal]
 */
export async function checkSaved(draft, signal) {
  const { saved } = draft;
  // To anyone else a private deck looks deleted.
  const isOwner = () => saved?.author === username();
  if (!saved || !isOwner()) return;
  try {
    const deck = await api.get("/decks/{id}", { path: { id: saved.id }, signal });
    // It may be this draft's own save, whose answer is still on its way.
    await pendingSaves.get(draft)?.catch(() => null);
    draft.observe(deck);
  } catch (error) {
    if (!isRefusal(error, 404)) throw error;
    if (isOwner() && draft.saved?.id === saved.id) draft.markGone();
  }
}

/**
 * Polls the saved deck while the page is visible, and checks it when the user returns.
 * @param {Draft} draft
 * @param {AbortSignal} signal
 */
export function watchSaved(draft, signal) {
  const check = () =>
    document.hidden ||
    // A network error in a background check is ignored.
    checkSaved(draft, signal).catch(
      (error) => isAbort(error) || mayHaveSucceeded(error) || Promise.reject(error),
    );
  const timer = setInterval(check, CHECK_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  addEventListener("focus", check, { signal });
  document.addEventListener("visibilitychange", check, { signal });
}

/**
 * @param {Draft} draft
 * @returns {Promise<Deck | undefined>}
 */
async function write(draft) {
  if (draft.attempt || !draft.saved) return create(draft);
  return draft.isDirty ? update(draft, draft.saved) : draft.saved;
}

/** @param {Content} content */
const bodyOf = (content) => ({ ...content, name: content.name.trim() || UNTITLED });

/**
 * An attempt whose response was lost is repeated with the same idempotency key and body. Later edits follow as a revision.
 * @param {Draft} draft
 * @returns {Promise<Deck | undefined>}
 */
async function create(draft) {
  const isRetry = Boolean(draft.attempt);
  const { key, content } = (draft.attempt ??= { key: randomKey(), content: draft.content });
  const deck = await api.post("/decks", { body: bodyOf(content), key }).catch((error) => {
    if (!mayHaveSucceeded(error) && !isRefusal(error, 401, 429)) draft.attempt = null;
    throw error;
  });
  draft.markSaved(deck, content);
  return isRetry && draft.isDirty ? update(draft, deck) : deck;
}

/**
 * @param {Draft} draft
 * @param {Deck} previous The revision to replace.
 * @returns {Promise<Deck | undefined>}
 */
async function update(draft, previous) {
  const { content } = draft;
  const path = { id: previous.id };
  try {
    const headers = { "If-Match": `"${previous.revision}"` };
    const deck = await api.put("/decks/{id}", { path, headers, body: bodyOf(content) });
    draft.markSaved(deck, content);
    return deck;
  } catch (error) {
    if (isRefusal(error, 404)) {
      draft.markGone();
      const { askAboutDeletion } = await import("./conflict.js");
      return (await askAboutDeletion()) && create(draft);
    }
    if (!isRefusal(error, 412)) throw error;
  }
  const base = draft.saved ?? previous;
  const theirs = await api.get("/decks/{id}", { path });
  const isClash = differs(base, theirs) && differs(draft.content, theirs);
  const { askAboutConflict } = await import("./conflict.js");
  const choice = isClash ? await askAboutConflict(base, draft.content, theirs) : "merge";
  if (!choice) return void draft.observe(theirs);
  if (choice === "copy") return create(draft);
  if (choice === "merge") draft.mergeWith(theirs);
  return differs(draft.content, theirs) ? update(draft, theirs) : theirs;
}
