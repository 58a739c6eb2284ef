// A field for one of a format's queries, which says what cards it picks.

import { term } from "../../cards/query.js";
import { api, ApiError } from "../../core/api.js";
import { getFormat } from "../../core/catalogue.js";
import { fill, h } from "../../core/dom.js";
import { plainWords } from "../../core/errors.js";
import { latest } from "../../core/latest.js";
import { plural } from "../../core/text.js";
import { field } from "../../ui/controls.js";

/** @import { Context } from "./fields.js" */

const TYPING_PAUSE_MS = 300;
/** Up to this many cards are all named, as a ban list needs. Of more, only a few examples are. */
const MOST_NAMED = 40;
const EXAMPLES = 3;
/** A search takes 500 characters, and the pool's sets need some of them. */
const LONGEST_SEARCH = 300;

/**
 * @param {string} label
 * @param {Props} props
 * @param {(text: string) => unknown} onText
 * @param {Context} context
 */
export function queryField(label, props, onText, context) {
  const input = h("input.query", { autocapitalize: "none", spellcheck: "false", ...props });
  const picks = h("span");
  const refresh = latest(async (signal) => {
    const description = await describe(input.value.trim(), context, signal);
    if (!signal.aborted) fill(picks, description);
  }, context.signal);
  input.addEventListener("input", () => {
    onText(input.value.trim());
    refresh(TYPING_PAUSE_MS);
  });
  // A long format has hundreds of queries, so each is looked up when it comes into view.
  new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && refresh()).observe(input);
  return field(label, input, picks);
}

/**
 * @param {string} query
 * @param {Context} context
 * @param {AbortSignal} signal
 * @returns {Promise<Child>}
 */
async function describe(query, context, signal) {
  if (!query) return null;
  const [, anchor] = /[:=]\$([\w-]+)/.exec(query.replace(/"(\\.|[^"\\])*"/g, "")) ?? [];
  if (anchor) return `What it picks depends on the deck's “${anchor}”. Try it on a list.`;
  try {
    const { names, total } = await pickedBy(query, context, signal);
    if (!total) return h("b.warn.toned", "Picks no card.");
    const rest = total > names.length ? ` and ${(total - names.length).toLocaleString("en")} more` : "";
    return `Picks ${plural(total, "card")}: ${names.join(", ")}${rest}.`;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return h("b.warn.toned", plainWords(error.problem.errors?.[0]?.message ?? error.message));
  }
}

/**
 * @param {string} query
 * @param {Context} context
 * @param {AbortSignal} signal
 */
async function pickedBy(query, { system, definition }, signal) {
  const fanSets = (await fanSetsOf(definition)).map((set) => term("set", set));
  // The brackets keep it from being taken for a pasted name. Fan cards are found only when their set is named.
  const searches = splitAtOr(query).flatMap((part) => [
    `(${part})`,
    ...fanSets.map((set) => `(${part}) ${set}`),
  ]);
  // Several searches may find the same card, and then it must count once.
  const limit = searches.length > 1 ? 500 : MOST_NAMED;
  const pages = await Promise.all(
    searches.map((q) => api.get("/cards", { query: { system: system.id, q, limit }, signal })),
  );
  const cards = new Map(pages.flatMap(({ items }) => items.map(({ id, name }) => [id, name])));
  const unseen = pages.reduce((sum, { items, total }) => sum + total - items.length, 0);
  const total = cards.size + unseen;
  return { names: [...cards.values()].slice(0, total > MOST_NAMED ? EXAMPLES : total), total };
}

/**
 * @param {Pick<Format, "extends" | "sets">} format
 * @param {string[]} [seen] The formats that extend it.
 * @returns {Promise<string[]>}
 */
async function fanSetsOf({ extends: parent, sets }, seen = []) {
  if (!parent || seen.includes(parent)) return sets;
  return [...sets, ...(await fanSetsOf(await getFormat(parent), [...seen, parent]))];
}

/**
 * Cuts a query that is too long for one search, such as a ban list, at its outermost `or`s.
 * @param {string} query
 */
function splitAtOr(query) {
  const parts = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of query.matchAll(/"(\\.|[^"\\])*"|[()]|\sor\s/gi)) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (!token.startsWith('"') && depth === 0 && index - start > LONGEST_SEARCH) {
      parts.push(query.slice(start, index));
      start = index + token.length;
    }
  }
  return [...parts, query.slice(start)];
}
