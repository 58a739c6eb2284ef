// The deck being edited. It is written to local storage on every change, so that it outlasts the page and the
// sign-in, and it is passed to every other tab that edits the same deck, so that they cannot drift apart.

import { recall, store } from "../core/storage.js";
import { difference, merge } from "../decks/list.js";

const MOST_UNDO_STEPS = 200;

/** @typedef {Pick<Deck, "name" | "description" | "tags" | "format" | "cards">} Content */
/** @typedef {{ content: Content, saved: Deck | null }} State `saved` is the revision that the changes were made to. */

/** @param {string | undefined} id */
const slotOf = (id) => `draft.${id ?? "new"}`;

/**
 * The unsaved changes to a deck, or with no id the deck that has never been saved.
 * @param {string} [id]
 * @returns {State | null}
 */
export const storedDraft = (id) => recall(slotOf(id));

/** @param {string} [id] */
export const forgetDraft = (id) => store(slotOf(id), null);

/**
 * @param {Content} deck
 * @returns {Content}
 */
export const contentOf = ({ name, description, tags, format, cards }) => ({
  name,
  description,
  tags,
  format,
  cards,
});

/**
 * @param {string} format
 * @returns {Content}
 */
export const blank = (format) => ({ name: "", description: "", tags: [], format, cards: [] });

/**
 * The fields besides the cards that differ, with their values in `to`.
 * @param {Content} from
 * @param {Content} to
 * @returns {Partial<Content>}
 */
export function changedDetails(from, to) {
  const fields = /** @type {const} */ (["name", "description", "tags", "format"]);
  const changed = fields.filter((field) => JSON.stringify(from[field]) !== JSON.stringify(to[field]));
  return Object.fromEntries(changed.map((field) => [field, to[field]]));
}

/**
 * @param {Content} from
 * @param {Content} to
 */
export function differs(from, to) {
  const { add, remove } = difference(from.cards, to.cards);
  return add.length + remove.length + Object.keys(changedDetails(from, to)).length > 0;
}

/** Fires `change` after every change, whichever tab made it. */
export class Draft extends EventTarget {
  /** @type {Content[]} */
  #past = [];
  /** @type {Content[]} */
  #future = [];
  /** @type {BroadcastChannel | undefined} */
  #tabs;
  #lifetime;
  /** @type {string | undefined} */
  #typingIn;

  /**
   * @param {State} state
   * @param {AbortSignal} lifetime
   */
  constructor({ content, saved }, lifetime) {
    super();
    this.content = content;
    this.saved = saved;
    this.#lifetime = lifetime;
    this.#listen();
    lifetime.addEventListener("abort", () => this.#tabs?.close());
  }

  get isDirty() {
    return differs(this.saved ?? blank(this.content.format), this.content);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * @param {Partial<Content>} changes
   * @param {string} [typingIn] Changes in a row that name the same field are undone as one.
   */
  edit(changes, typingIn) {
    const content = { ...this.content, ...changes };
    if (!differs(this.content, content)) return;
    if (!typingIn || typingIn !== this.#typingIn) this.#remember();
    this.#typingIn = typingIn;
    this.#publish({ content, saved: this.saved });
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /**
   * Records a save. What was edited while it was on its way stays.
   * @param {Deck} saved
   * @param {Content} sent The content when the save began.
   */
  markSaved(saved, sent) {
    this.#publish({ content: this.#rebased(sent, saved), saved });
  }

  /**
   * Lays the unsaved changes over a revision that was saved elsewhere.
   * @param {Deck} theirs
   */
  mergeWith(theirs) {
    this.#remember();
    this.#publish({ content: this.#rebased(this.saved ?? theirs, theirs), saved: theirs });
  }

  /**
   * Takes a saved revision as it is. Undo brings back what was there.
   * @param {Deck} saved
   */
  reset(saved) {
    this.#remember();
    this.#publish({ content: contentOf(saved), saved });
  }

  /**
   * @param {Content} base
   * @param {Content} theirs
   */
  #rebased(base, theirs) {
    const cards = merge(base.cards, this.content.cards, theirs.cards);
    return { ...contentOf(theirs), ...changedDetails(base, this.content), cards };
  }

  #remember() {
    this.#past = [...this.#past.slice(1 - MOST_UNDO_STEPS), this.content];
    this.#future = [];
    this.#typingIn = undefined;
  }

  /**
   * @param {Content[]} from
   * @param {Content[]} to
   */
  #step(from, to) {
    const content = from.pop();
    if (!content) return;
    to.push(this.content);
    this.#typingIn = undefined;
    this.#publish({ content, saved: this.saved });
  }

  /** @param {State} state */
  #publish(state) {
    // A save may end after the user has left the page.
    if (!this.#lifetime.aborted) this.#tabs?.postMessage(state);
    forgetDraft(this.saved?.id);
    this.#take(state);
    if (this.isDirty) store(slotOf(this.saved?.id), state);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {State} state */
  #take({ content, saved }) {
    const hasMoved = saved?.id !== this.saved?.id;
    this.content = content;
    this.saved = saved;
    if (hasMoved && !this.#lifetime.aborted) this.#listen();
  }

  #listen() {
    this.#tabs?.close();
    this.#tabs = new BroadcastChannel(`quarterdeck.${slotOf(this.saved?.id)}`);
    this.#tabs.onmessage = (/** @type {MessageEvent<State>} */ { data }) => {
      if (differs(this.content, data.content)) this.#remember();
      this.#take(data);
      this.dispatchEvent(new Event("change"));
    };
  }
}
