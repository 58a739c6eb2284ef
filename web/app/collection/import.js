import { api, isRefusal } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { plainWords } from "../core/errors.js";
import { plural } from "../core/text.js";
import { field, form, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { encodingChoice } from "../ui/encoding.js";
import { fileButton } from "../ui/files.js";
import { notice } from "../ui/states.js";

const PROBLEMS_SHOWN = 50;

/** @typedef {"update" | "add" | "replace"} Mode */

/** @type {[Mode, string][]} */
const MODES = [
  ["update", "Set the counts of the listed cards"],
  ["add", "Add to the counts that I have"],
  ["replace", "Replace all of my counts"],
];

/**
 * Records a pasted list or a file.
 * @param {System} system
 * @param {() => unknown} onImported
 */
export function showImport(system, onImported) {
  const text = h("textarea.listing", { rows: 8, required: true, placeholder: "3 Card name\n1 Another card" });
  const mode = select(MODES, "update");
  const outcome = h("div.stack");

  /**
   * @param {Blob} file
   * @param {string} [charset]
   */
  async function send(file, charset) {
    const query = { mode: /** @type {Mode} */ (mode.value), charset };
    const request = { path: { system: system.id }, query, body: file };
    try {
      const { cards, copies, problems } = await api.post("/me/collections/{system}/import", request);
      // What is left to mend and send again, which must not replace the rest.
      text.value = problems.map((problem) => problem.text).join("\n");
      if (cards > 0 && mode.value === "replace") mode.value = "update";
      const faults = problems
        .slice(0, PROBLEMS_SHOWN)
        .map(({ line, message }) => h("li", `Line ${line}: ${plainWords(message)}`));
      fill(
        outcome,
        cards > 0 &&
          notice("good", `Recorded ${plural(copies, "copy", "copies")} of ${plural(cards, "card")}.`),
        problems.length > 0 &&
          notice(
            "warn",
            `Not understood, and left above to mend: ${plural(problems.length, "line")}.`,
            h("ul", faults),
          ),
      );
      await onImported();
    } catch (error) {
      if (!isRefusal(error, "invalid_encoding")) throw error;
      fill(outcome, await encodingChoice(file, (charset) => send(file, charset)));
    }
  }

  return openDialog("Import a list", () => [
    form(
      () => send(new Blob([text.value])),
      field("Cards", text, "One on each line, or a CSV file with a count and a name."),
      field("What to do with them", mode),
      h(
        "div.row.spread",
        fileButton("Choose a file", (file) => send(file)),
        h("button.primary", "Import"),
      ),
    ),
    outcome,
  ]);
}
