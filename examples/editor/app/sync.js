// Sends this device's edits, and then reads everyone else's. No edit is lost: in a conflict both decks are kept.

import { request } from "./account.js";
import { config } from "./config.js";
import { change, forgetSent, isUnsent, read } from "./decks.js";

/** @import { Deck, Store } from "./decks.js" */

/** The lock keeps two tabs from sending the same edits. */
export const sync = () =>
  navigator.locks.request("sync", async () => {
    for (const key of Object.keys(read().decks)) await push(key);
    await pull();
  });

/** @param {string} key */
async function push(key) {
  // A save whose answer was lost goes again as it was, so that it takes effect once.
  if (read().decks[key].save) await sendSave(key);
  if (read().decks[key].isDeleted) return sendDeletion(key);
  if (!read().decks[key].isEdited) return;
  change(({ decks }) => {
    decks[key].save = { key: crypto.randomUUID(), content: decks[key].content };
    decks[key].isEdited = false;
  });
  await sendSave(key);
}

/** @param {string} key */
async function sendSave(key) {
  const { id, revision, save } = read().decks[key];
  if (!save) return;
  const once = { "Idempotency-Key": save.key };
  const response = id
    ? await request("PUT", `/decks/${id}`, { ...once, "If-Match": `"${revision}"` }, save.content)
    : await request("POST", "/decks", once, save.content);
  const answer = await response.json();
  if (id && [404, 412].includes(response.status)) return keepBoth(key, id);
  const outcome = response.ok
    ? { id: answer.id, revision: answer.revision, refusal: undefined }
    : { isEdited: true, refusal: answer.detail };
  change(({ decks }) => Object.assign(decks[key], outcome, { save: undefined }));
}

/**
 * The deck was changed or deleted elsewhere, so this device's version becomes a deck of its own.
 * @param {string} key
 * @param {string} id
 */
async function keepBoth(key, id) {
  const theirs = await fetchDeck(id);
  change((store) => {
    const { content, isDeleted } = store.decks[key];
    const name = theirs ? `${[...content.name].slice(0, 180).join("")} (my copy)` : content.name;
    store.decks[key] = { content: { ...content, name }, isEdited: true, isDeleted };
    if (theirs) take(store, theirs);
  });
  await push(key);
}

/** @param {string} key */
async function sendDeletion(key) {
  const { id, revision } = read().decks[key];
  const response = id ? await request("DELETE", `/decks/${id}`, { "If-Match": `"${revision}"` }) : undefined;
  // A deck that was edited elsewhere meanwhile comes back.
  const theirs = id && response?.status === 412 ? await fetchDeck(id) : undefined;
  change((store) => {
    delete store.decks[key];
    if (theirs) take(store, theirs);
  });
}

/**
 * @param {string} id
 * @returns {Promise<Deck | undefined>}
 */
async function fetchDeck(id) {
  const response = await request("GET", `/decks/${id}`);
  return response.ok ? response.json() : undefined;
}

async function pull() {
  for (let hasMore = true; hasMore;) {
    const { cursor } = read();
    const response = await request("GET", `/decks/changes${cursor ? `?since=${cursor}` : ""}`);
    // The cursor is too old, or is another account's.
    if (cursor && [400, 422].includes(response.status)) {
      forgetSent();
      continue;
    }
    const page = await response.json();
    if (!response.ok) throw new Error(page.detail);
    change((store) => {
      for (const deck of page.items) take(store, deck);
      for (const [key, deck] of Object.entries(store.decks))
        if (page.deleted.includes(deck.id) && !isUnsent(deck)) delete store.decks[key];
      store.cursor = page.cursor;
    });
    hasMore = page.more;
  }
}

/**
 * Stores the server's version of a deck. One with unsent edits is left alone, and its next save meets the conflict.
 * @param {Store} store
 * @param {Deck} deck
 */
function take({ decks }, { id, revision, system, name, format, cards, meta }) {
  const key = Object.keys(decks).find((key) => decks[key].id === id) ?? crypto.randomUUID();
  if (key in decks && isUnsent(decks[key])) return;
  if (system === config.system) decks[key] = { id, revision, content: { name, format, cards, meta } };
  else delete decks[key];
}
