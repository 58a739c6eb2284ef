// What the user writes in a deck, and how two versions of it are compared and merged.

import { difference, merge, plus } from "../decks/list.js";
import { mergeLines } from "../decks/notes.js";

/** @typedef {Pick<Deck, "name" | "description" | "tags" | "format" | "cards">} Content */

const DETAILS = /** @type {const} */ (["name", "description", "tags", "format"]);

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
 * The fields besides the cards that differ.
 * @param {Content} from
 * @param {Content} to
 */
export function changedDetails(from, to) {
  return DETAILS.filter((field) => JSON.stringify(from[field]) !== JSON.stringify(to[field]));
}

/**
 * @param {Content} from
 * @param {Content} to
 */
export function differs(from, to) {
  const { add, remove } = difference(from.cards, to.cards);
  return add.length + remove.length + changedDetails(from, to).length > 0;
}

/**
 * Both sides' changes since `base`. Where both changed the name, the format or one card's count, mine wins.
 * @param {Content} base
 * @param {Content} mine
 * @param {Content} theirs
 * @returns {Content}
 */
export function mergeContent(base, mine, theirs) {
  const isKept = (/** @type {string} */ tag) =>
    !base.tags.includes(tag) || (mine.tags.includes(tag) && theirs.tags.includes(tag));
  return {
    name: mine.name === base.name ? theirs.name : mine.name,
    description: mergeLines(base.description, mine.description, theirs.description),
    tags: [...new Set([...theirs.tags, ...mine.tags])].filter(isKept),
    format: mine.format === base.format ? theirs.format : mine.format,
    cards: merge(base.cards, mine.cards, theirs.cards),
  };
}

/**
 * Reverts one change, and keeps those that were made after it.
 * @param {Content} before
 * @param {Content} after
 * @param {Content} now
 * @returns {Content}
 */
export function revertChange(before, after, now) {
  const { add, remove } = difference(before.cards, after.cards);
  const removals = add.map((entry) => ({ ...entry, count: -entry.count }));
  return { ...mergeContent(after, now, before), cards: plus(now.cards, [...removals, ...remove]) };
}
