import { fetchApi } from "../core/api.js";
import { h } from "../core/dom.js";
import { button, copyButton, field, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { saveResponse } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { deferred } from "../ui/states.js";

/** @type {[string, string][]} */
const KINDS = [
  ["text", "Plain text"],
  ["code", "Deck code"],
  ["csv", "CSV"],
  ["json", "JSON"],
  ["cockatrice", "Cockatrice"],
  ["tts", "Tabletop Simulator"],
];

/** @param {Pick<Deck, "name" | "description" | "format" | "cards">} deck It need not be saved. */
export function showExport({ name, description, format, cards }) {
  const body = { name: name.trim() || undefined, description, format, cards };
  const kind = select(KINDS, null, () => preview.refresh());
  const preview = deferred(async () => {
    const response = await fetchApi("POST", "/decks/export", { body, query: { as: kind.value } });
    const text = h("textarea.listing", {
      readonly: true,
      rows: 14,
      "aria-label": "Exported deck",
      value: await response.clone().text(),
    });
    const download = button([icon("download"), "Download"], () => saveResponse(response.clone()), {
      class: "primary",
    });
    return h("div.stack", text, h("div.row.end", copyButton(text), download));
  });
  return openDialog("Export", () => [field("Kind of file", kind), preview], { wide: true });
}
