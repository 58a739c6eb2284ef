import { api, ApiError } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { plural } from "../core/text.js";
import { plus, sizeOf } from "../decks/list.js";
import { button, field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { acceptDrops, fileButton } from "../ui/files.js";
import { notice } from "../ui/states.js";

/** @import { Draft } from "./draft.js" */

const MOST_PROBLEMS_SHOWN = 50;

/**
 * Reads a pasted list or a file into the draft. The user is asked only if there is something to decide.
 * @param {Draft} draft
 * @param {string | File} [source]
 */
export function showImport(draft, source) {
  /** @param {() => void} close */
  const content = (close) => {
    const text = h("textarea.listing", {
      rows: 9,
      autofocus: true,
      placeholder: "3 Harbor Sloop\n2x Gun Brig",
    });
    const outcome = h("div.stack");
    /** @param {Blob} body */
    const read = async (body) => {
      try {
        review(draft, await parse(draft, body), outcome, close);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        fill(outcome, notice("bad", error.message));
      }
    };
    const readText = () => read(new Blob([text.value]));
    text.addEventListener("input", () => fill(outcome));
    if (typeof source === "string") text.value = source;
    if (source) read(new Blob([source]));
    const hint =
      "Text, CSV, JSON, a Cockatrice deck or a deck code. You can also paste or drop one anywhere in the editor.";
    const controls = h(
      "div.row.spread",
      fileButton("Choose a file", read),
      button("Read the list", readText, { class: "primary" }),
    );
    return acceptDrops(h("div.stack", field("Deck list", text, hint), controls, outcome), read);
  };
  return openDialog("Import", content, { wide: true });
}

/**
 * @param {Draft} draft
 * @param {Blob} body
 */
function parse(draft, body) {
  return api.post("/decks/import", { query: { format: draft.content.format }, body });
}

/**
 * @param {Draft} draft
 * @param {Schema<"ImportedDeck">} imported
 * @param {HTMLElement} outcome
 * @param {() => void} close
 */
function review(draft, imported, outcome, close) {
  const { cards, problems } = imported;
  const isEmpty = draft.content.cards.length === 0;
  /** @param {Entry[]} kept */
  const apply = (kept) => {
    const changes = { cards: plus(kept, cards), name: draft.content.name || (imported.name ?? "") };
    close();
    draft.editAndTell(changes, `Imported ${plural(sizeOf(cards), "card")}.`);
  };
  if (isEmpty && cards.length && !problems.length) return apply([]);

  /** @param {Schema<"ImportProblem">} problem */
  const item = (problem) => {
    const count =
      Number(/^\W*(\d{1,3})\s*[x×,;\s]|[x×,;(\t]\s*(\d{1,3})\W*$/i.exec(problem.text)?.slice(1).join("")) ||
      1;
    const accept = async (/** @type {string} */ name) => {
      const mended = await parse(draft, new Blob([`${count} ${name}`]));
      const others = problems.filter((other) => other !== problem);
      review(draft, { ...imported, cards: plus(cards, mended.cards), problems: others }, outcome, close);
    };
    const offers = problem.suggestions.map((name) =>
      button(`Use ${count} × ${name}`, () => accept(name), { class: "small" }),
    );
    return h(
      "li.stack.tight.warn",
      h("div", `Line ${problem.line}: `, h("code", problem.text)),
      h("div.row", h("small", problem.message), offers),
    );
  };
  const summary = `${plural(sizeOf(cards), "card")} read${problems.length ? `, with trouble on ${plural(problems.length, "line")}` : ""}.`;
  fill(
    outcome,
    notice(problems.length || !cards.length ? "warn" : "good", summary),
    h(
      "ul.plain.violations",
      { "aria-label": "Lines not understood" },
      problems.slice(0, MOST_PROBLEMS_SHOWN).map(item),
    ),
    cards.length > 0 &&
      h(
        "div.row.end",
        !isEmpty && button("Add to the deck", () => apply(draft.content.cards)),
        button(isEmpty ? "Import these cards" : "Replace the deck", () => apply([]), { class: "primary" }),
      ),
  );
}
