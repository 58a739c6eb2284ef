// A list to try a format on while it is being written.

import { fold } from "../../cards/query.js";
import { api, ApiError } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { describeFault, plainWords } from "../../core/errors.js";
import { latest } from "../../core/latest.js";
import { username } from "../../core/session.js";
import { recall, store } from "../../core/storage.js";
import { budgetMeters, budgetsOf } from "../../decks/budgets.js";
import { plus } from "../../decks/list.js";
import { verdictReport } from "../../decks/verdict.js";
import { field } from "../../ui/controls.js";
import { notice } from "../../ui/states.js";

const TYPING_PAUSE_MS = 300;
const MOST_UNREAD_LINES = 5;

/** @typedef {{ cards: Entry[], faults: string[] }} Reading */

/** @type {Reading} */
const NOTHING = { cards: [], faults: [] };

/**
 * @param {System} system
 * @param {string | undefined} format Any stored format of the system.
 * @param {AbortSignal} lifetime
 */
export function trialPane(system, format, lifetime) {
  const key = `trial.${username()}.${system.id}`;
  const list = h("textarea.listing", { rows: 8, spellcheck: "false", value: recall(key) ?? "" });
  const outcome = h("div.stack.tight", { "aria-live": "polite" });
  /** @type {import("./definition.js").Definition} */
  let definition;
  /** @type {Reading & { text: string }} */
  let read = { text: "", ...NOTHING };

  /** @param {AbortSignal} signal */
  async function judge(signal) {
    const text = list.value.trim();
    if (text !== read.text) {
      const reading = !text
        ? NOTHING
        : format
          ? importList(text, format, signal)
          : lookUpList(text, system, signal);
      read = { text, ...(await reading) };
    }
    const body = { definition: { ...definition, system: system.id, name: "Trial" }, cards: read.cards };
    const [verdict, stats] = await Promise.all([
      api.post("/decks/validate", { body, signal }),
      api.post("/decks/stats", { body, signal }),
    ]);
    if (!text) return h("p.muted", "The format is sound. Type or paste a list to see its verdict.");
    const unread = read.faults.slice(0, MOST_UNREAD_LINES).map((fault) => notice("warn", fault));
    return [unread, verdictReport(verdict, { name: "this format" }), budgetMeters(budgetsOf(stats, system))];
  }

  const refresh = latest(async (signal) => {
    const content = await judge(signal).catch(faultsOf);
    if (!signal.aborted) fill(outcome, content);
  }, lifetime);
  list.addEventListener("input", () => {
    store(key, list.value || null);
    refresh(TYPING_PAUSE_MS);
  });
  return {
    element: h(
      "aside.panel.stack.trial",
      { "aria-label": "Trial" },
      h("h2", "Try it"),
      field("A list to try", list, "A count and a card's name on each line. Nothing is saved."),
      outcome,
    ),
    /** @param {typeof definition} next */
    tryOut(next) {
      definition = next;
      refresh(TYPING_PAUSE_MS);
    },
  };
}

/**
 * @param {string} text
 * @param {string} format
 * @param {AbortSignal} signal
 * @returns {Promise<Reading>}
 */
async function importList(text, format, signal) {
  const { cards, problems } = await api.post("/decks/import", {
    query: { format },
    body: new Blob([text]),
    signal,
  });
  return { cards, faults: problems.map(({ line, message }) => `Line ${line}: ${plainWords(message)}`) };
}

/**
 * An import needs a stored format, so a system's first is tried on plain counts and names.
 * @param {string} text
 * @param {System} system
 * @param {AbortSignal} signal
 * @returns {Promise<Reading>}
 */
async function lookUpList(text, system, signal) {
  const lines = [...text.matchAll(/^[ \t]*(?:(\d{1,3})[x×]?[ \t]+)?(\S.*?)[ \t]*$/gm)];
  const names = lines.map(([, , name = ""]) => name);
  const { items } = await api.post("/cards/lookup", { body: { system: system.id, names }, signal });
  const ids = new Map(items.map(({ id, name }) => [fold(name), id]));
  const cards = lines.flatMap(([, count = 1, name = ""]) => {
    const card = ids.get(fold(name));
    return card ? { card, count: Number(count) } : [];
  });
  const unknown = names.filter((name) => !ids.has(fold(name)));
  return { cards: plus([], cards), faults: unknown.map((name) => `No card is named “${name}”.`) };
}

/** @param {unknown} error */
function faultsOf(error) {
  if (!(error instanceof ApiError)) throw error;
  const faults = (error.problem.errors ?? []).map(({ pointer, message }) =>
    describeFault({ pointer: pointer.replace(/^\/definition/, ""), message }),
  );
  return (faults.length ? faults : [error.message]).map((fault) => notice("warn", fault));
}
