// Compares and merges two edits of a system, a set or a format, as JSON values.

import { caption } from "../core/text.js";
import { lineChanges, mergeLines } from "../decks/notes.js";

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {unknown[]} items */
const linesOf = (items) => items.map((item) => JSON.stringify(item)).join("\n");

/**
 * A three-way merge. Where both sides changed one item of a list, both versions stay. Of any other value, mine does.
 * @param {any} base
 * @param {any} mine
 * @param {any} theirs
 * @returns {any}
 */
export function mergeValues(base, mine, theirs) {
  if (isSame(mine, base)) return theirs;
  if (isSame(theirs, base)) return mine;
  if (Array.isArray(mine) && Array.isArray(theirs)) {
    const merged = mergeLines(linesOf(base ?? []), linesOf(mine), linesOf(theirs));
    return JSON.parse(`[${merged.replaceAll("\n", ",")}]`);
  }
  if (!isObject(mine) || !isObject(theirs)) return mine;
  const entries = Object.keys({ ...mine, ...theirs }).map((key) => [
    key,
    mergeValues(base?.[key], mine[key], theirs[key]),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * What was added and removed, a line for each field, item of a list, or entry of a table.
 * @param {object} from
 * @param {object} to
 */
export function valueChanges(from, to) {
  return lineChanges(describe(from), describe(to)).filter(({ change }) => change !== "kept");
}

/** @param {object} values */
function describe(values) {
  const spell = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));
  /** @param {unknown} value */
  const partsOf = (value) =>
    isObject(value)
      ? Object.entries(value).map(([key, item]) => `${key} = ${spell(item)}`)
      : [value ?? []].flat().map(spell);
  return Object.entries(values)
    .flatMap(([key, value]) => partsOf(value).flatMap((part) => (part ? `${caption(key)}: ${part}` : [])))
    .join("\n");
}
