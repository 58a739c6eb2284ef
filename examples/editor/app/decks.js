// The decks on this device. Every edit is stored here first, and `sync.js` sends it when it can.

/** @typedef {import("quarterdeck-offline").Schema<"Deck">} Deck */
/** @typedef {Pick<Deck, "name" | "format" | "cards" | "meta">} Content */

/**
 * @typedef {object} LocalDeck
 * @property {Content} content
 * @property {string} [id] The server's, once it has the deck.
 * @property {number} [revision] The server's revision that the content is based on.
 * @property {boolean} [isEdited] Whether the content has changed since it was last sent.
 * @property {boolean} [isDeleted]
 * @property {{ key: string, content: Content }} [save] A save that has had no answer yet.
 * @property {string} [refusal] Why the server refused the last save.
 */

/** @typedef {{ decks: Record<string, LocalDeck>, cursor?: string }} Store Decks by a key of this device's. */

/** @returns {Store} */
export const read = () => JSON.parse(localStorage.getItem("decks") ?? '{"decks": {}}');

/**
 * Reads afresh each time, since the user or another tab may have edited during a request.
 * @param {(store: Store) => void} edit
 */
export function change(edit) {
  const store = read();
  edit(store);
  localStorage.setItem("decks", JSON.stringify(store));
}

/** @param {LocalDeck} deck */
export const isUnsent = (deck) => Boolean(deck.isEdited || deck.isDeleted || deck.save);

/** @param {string} format */
export function create(format) {
  const key = crypto.randomUUID();
  const content = { name: "New deck", format, cards: [], meta: {} };
  change(({ decks }) => (decks[key] = { content, isEdited: true }));
  return key;
}

/**
 * @param {string} key
 * @param {Partial<Content>} changes
 */
export function edit(key, changes) {
  change(({ decks }) =>
    Object.assign(decks[key], { content: { ...decks[key].content, ...changes }, isEdited: true }),
  );
}

/** @param {string} key */
export const remove = (key) => change(({ decks }) => (decks[key].isDeleted = true));

/** Drops whatever the server also has. */
export function forgetSent() {
  change((store) => {
    store.decks = Object.fromEntries(Object.entries(store.decks).filter(([, deck]) => isUnsent(deck)));
    delete store.cursor;
  });
}
