// The deck being edited. It is written to local storage on every change, so that it outlasts the page and the
// sign-in, and it is passed to every other tab that edits the same deck, so that they cannot drift apart.

import { toast } from "../ui/toast.js";
import { contentOf, differs, mergeContent, takeBack } from "./content.js";
import { hasChanges, ownerFor, slotOf, storeDraft } from "./stored.js";

/** @import { Content } from "./content.js" */
/** @import { State } from "./stored.js" */

const MOST_UNDO_STEPS = 200;

/** Fires `change` after every change, whichever tab made it. */
export class Draft extends EventTarget {
  /** @type {Content[]} */
  #past = [];
  /** @type {Content[]} */
  #future = [];
  /** @type {BroadcastChannel | undefined} */
  #tabs;
  /** @type {string | undefined} */
  #typingIn;
  /** @type {Deck | null} */
  #seen = null;
  #state;
  #lifetime;

  /**
   * @param {State} state
   * @param {AbortSignal} lifetime
   */
  constructor(state, lifetime) {
    super();
    this.#state = state;
    this.#lifetime = lifetime;
    this.#listen();
    lifetime.addEventListener("abort", () => this.#tabs?.close());
  }

  get content() {
    return this.#state.content;
  }

  /** The revision that the changes were made to. */
  get saved() {
    return this.#state.saved;
  }

  /** The newest revision known. It is ahead of `saved` if the deck has changed both here and elsewhere. */
  get newest() {
    const { saved } = this;
    const seen = this.#seen;
    return saved && seen?.id === saved.id && seen.revision > saved.revision ? seen : saved;
  }

  get isGone() {
    return Boolean(this.#state.isGone);
  }

  get isDirty() {
    return hasChanges(this.#state);
  }

  get attempt() {
    return this.#state.attempt;
  }

  set attempt(attempt) {
    this.#publish({ attempt });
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
    this.#publish({ content });
  }

  /**
   * Makes a change and tells of it in a toast, whose Undo takes back that change alone.
   * @param {Partial<Content>} changes
   * @param {string} message
   */
  editAndTell(changes, message) {
    const before = this.content;
    const after = { ...before, ...changes };
    const run = () => this.edit(takeBack(before, after, this.content));
    this.edit(changes);
    toast(message, { action: { label: "Undo", run }, signal: this.#lifetime });
  }

  /**
   * Starts another deck in this draft's place.
   * @param {Content} content
   */
  startAnew(content) {
    this.#remember();
    this.#publish({ content, attempt: null });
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
    this.#publish({ content: mergeContent(sent, this.content, saved), saved, isGone: false, attempt: null });
  }

  markGone() {
    if (!this.isGone) this.#publish({ isGone: true });
  }

  /**
   * Learns how the deck stands on the server. It is taken as it is, unless that would clash with unsaved changes.
   * @param {Deck} deck
   */
  observe(deck) {
    if (deck.id !== this.saved?.id || deck.revision < this.saved.revision) return;
    this.#seen = deck;
    const isNews = deck.revision > this.saved.revision || deck.visibility !== this.saved.visibility;
    if (!differs(this.saved, deck) || !differs(this.content, deck)) {
      if (isNews || this.isGone) this.#publish({ saved: deck, isGone: false });
    } else if (!differs(this.saved, this.content)) this.reset(deck);
    else this.#publish({ isGone: false });
  }

  /**
   * Lays the unsaved changes over a revision that was saved elsewhere.
   * @param {Deck} theirs
   */
  mergeWith(theirs) {
    this.#remember();
    this.#publish({ content: mergeContent(this.saved ?? theirs, this.content, theirs), saved: theirs });
  }

  /**
   * Takes a saved revision as it is. Undo brings back what was there.
   * @param {Deck} saved
   */
  reset(saved) {
    this.#remember();
    this.#publish({ content: contentOf(saved), saved, isGone: false });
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
    this.#publish({ content });
  }

  /** @param {Partial<State>} changes */
  #publish(changes) {
    const state = { ...this.#state, ...changes, owner: ownerFor(this.#state) };
    // A save may end after the user has left the page.
    if (!this.#lifetime.aborted) this.#tabs?.postMessage(state);
    storeDraft(this.#state, state);
    this.#take(state);
  }

  /** @param {State} state */
  #take(state) {
    const hasMoved = slotOf(state) !== slotOf(this.#state);
    this.#state = state;
    if (hasMoved && !this.#lifetime.aborted) this.#listen();
    this.dispatchEvent(new Event("change"));
  }

  #listen() {
    this.#tabs?.close();
    this.#tabs = new BroadcastChannel(`quarterdeck.${slotOf(this.#state)}`);
    this.#tabs.onmessage = (/** @type {MessageEvent<State>} */ { data }) => {
      if (differs(this.content, data.content)) this.#remember();
      this.#take(data);
    };
  }
}
