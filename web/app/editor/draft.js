// The deck being edited. It is written to local storage on every change, so that it survives a reload or an
// expired session. It is also broadcast to other tabs that edit the same deck.

import { toast } from "../ui/toast.js";
import { contentOf, differs, mergeContent, revertChange } from "./content.js";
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
    if (!typingIn || typingIn !== this.#typingIn) this.#pushUndoStep();
    this.#typingIn = typingIn;
    this.#publish({ content });
  }

  /**
   * Makes a change and shows a toast, whose Undo reverts only that change.
   * @param {Partial<Content>} changes
   * @param {string} message
   */
  editWithToast(changes, message) {
    const before = this.content;
    const after = { ...before, ...changes };
    const run = () => this.edit(revertChange(before, after, this.content));
    this.edit(changes);
    toast(message, { action: { label: "Undo", run }, signal: this.#lifetime });
  }

  /**
   * Starts another deck in this draft's place.
   * @param {Content} content
   */
  startAnew(content) {
    this.#pushUndoStep();
    this.#publish({ content, attempt: null });
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /**
   * Records a save, and keeps any edits made while the request was in flight.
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
   * Updates the draft from the server's copy of the deck, unless that would overwrite unsaved changes.
   * @param {Deck} deck
   */
  observe(deck) {
    if (deck.id !== this.saved?.id || deck.revision < this.saved.revision) return;
    this.#seen = deck;
    const isNewer =
      deck.revision > this.saved.revision ||
      deck.visibility !== this.saved.visibility ||
      deck.taken_down !== this.saved.taken_down;
    if (!differs(this.saved, deck) || !differs(this.content, deck)) {
      if (isNewer || this.isGone) this.#publish({ saved: deck, isGone: false });
    } else if (!differs(this.saved, this.content)) this.reset(deck);
    else this.#publish({ isGone: false });
  }

  /**
   * Merges the unsaved changes with a revision that was saved elsewhere.
   * @param {Deck} theirs
   */
  mergeWith(theirs) {
    this.#pushUndoStep();
    this.#publish({ content: mergeContent(this.saved ?? theirs, this.content, theirs), saved: theirs });
  }

  /**
   * Replaces the content with a saved revision. It can be undone.
   * @param {Deck} saved
   */
  reset(saved) {
    this.#pushUndoStep();
    this.#publish({ content: contentOf(saved), saved, isGone: false });
  }

  #pushUndoStep() {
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
    this.#setState(state);
  }

  /** @param {State} state */
  #setState(state) {
    const hasNewSlot = slotOf(state) !== slotOf(this.#state);
    this.#state = state;
    if (hasNewSlot && !this.#lifetime.aborted) this.#listen();
    this.dispatchEvent(new Event("change"));
  }

  #listen() {
    this.#tabs?.close();
    this.#tabs = new BroadcastChannel(`quarterdeck.${slotOf(this.#state)}`);
    this.#tabs.onmessage = (/** @type {MessageEvent<State>} */ { data }) => {
      if (differs(this.content, data.content)) this.#pushUndoStep();
      this.#setState(data);
    };
  }
}
