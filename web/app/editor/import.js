import { api, ApiError } from "../core/api.js";
import { getFormat } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { plainWords } from "../core/errors.js";
import { plural } from "../core/text.js";
import { plus, sizeOf } from "../decks/list.js";
import { mergeLines } from "../decks/notes.js";
import { button, field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { encodingChoice } from "../ui/encoding.js";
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
    /**
     * @param {Blob} body
     * @param {string} [charset]
     */
    const read = async (body, charset) => {
      try {
        await review(draft, await parse(draft.content.format, body, charset), outcome, close);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        const isUndecoded = error.code === "invalid_encoding";
        fill(
          outcome,
          isUndecoded
            ? await encodingChoice(body, (chosen) => read(body, chosen))
            : notice("bad", error.message),
        );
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
      fileButton("Choose a file", (file) => read(file)),
      button("Read the list", readText, { class: "primary" }),
    );
    return acceptDrops(h("div.stack", field("Deck list", text, hint), controls, outcome), (file) =>
      read(file),
    );
  };
  return openDialog("Import", content, { wide: true });
}

/**
 * @param {string} format
 * @param {Blob} body
 * @param {string} [charset]
 */
function parse(format, body, charset) {
  return api.post("/decks/import", { query: { format, charset }, body });
}

/**
 * @param {Draft} draft
 * @param {Schema<"ImportedDeck">} imported
 * @param {HTMLElement} outcome
 * @param {() => void} close
 */
async function review(draft, imported, outcome, close) {
  const { cards, problems } = imported;
  // A JSON export is read in its own format, which may be another game's.
  const [ours, theirs] = await Promise.all([getFormat(draft.content.format), getFormat(imported.format)]);
  const isEmpty = draft.content.cards.length === 0;
  /** @param {Entry[]} kept */
  const apply = (kept) => {
    const { name, description, tags, format } = draft.content;
    const changes = {
      cards: plus(kept, cards),
      name: name || (imported.name ?? ""),
      // What the user has written stays, and the file's notes join it.
      description: mergeLines("", imported.description ?? "", description),
      tags: [...new Set([...tags, ...imported.tags])],
      format: kept.length ? format : imported.format,
    };
    close();
    draft.editWithToast(changes, `Imported ${plural(sizeOf(cards), "card")}.`);
  };
  if (isEmpty && cards.length && !problems.length) return apply([]);

  /** @param {Schema<"ImportProblem">} problem */
  const item = (problem) => {
    const count = problem.count ?? 1;
    const accept = async (/** @type {string} */ name) => {
      const corrected = await parse(imported.format, new Blob([`${count} ${name}`]));
      const placed = corrected.cards.map((entry) => ({ ...entry, zone: problem.zone ?? undefined }));
      const others = problems.filter((other) => other !== problem);
      await review(draft, { ...imported, cards: plus(cards, placed), problems: others }, outcome, close);
    };
    const offers = problem.suggestions.map((name) =>
      button(`Use ${count} × ${name}`, () => accept(name), { class: "small" }),
    );
    return h(
      "li.stack.tight.warn",
      h("div", `Line ${problem.line}: `, h("code", problem.text)),
      h("div.row", h("small", plainWords(problem.message)), offers),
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
        !isEmpty &&
          ours.system === theirs.system &&
          button("Add to the deck", () => apply(draft.content.cards)),
        button(isEmpty ? "Import these cards" : "Replace the deck", () => apply([]), { class: "primary" }),
      ),
  );
}
