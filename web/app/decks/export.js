import { fetchApi } from "../core/api.js";
import { h } from "../core/dom.js";
import { button, copyButton, field, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { saveResponse } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { deferred, notice } from "../ui/states.js";

/** @type {[string, string][]} */
const KINDS = [
  ["text", "Plain text"],
  ["code", "Deck code"],
  ["csv", "CSV"],
  ["json", "JSON"],
  ["arena", "Arena"],
  ["cockatrice", "Cockatrice"],
  ["cockatrice_cards", "Cockatrice card database"],
  ["forge", "Forge"],
  ["mtgo", "MTGO"],
  ["octgn", "OCTGN"],
  ["tts", "Tabletop Simulator"],
];

/**
 * @param {Pick<Deck, "name" | "description" | "tags" | "format" | "cards">} deck It need not be saved.
 * @param {{ storedAs?: string }} [options] The id of a saved deck, to export that in its place.
 */
export function showExport({ name, description, tags, format, cards }, { storedAs: id } = {}) {
  const body = { name: name.trim() || undefined, description, tags, format, cards };
  const exportAs = (/** @type {string} */ as) =>
    id
      ? fetchApi("GET", "/decks/{id}/export", { path: { id }, query: { as } })
      : fetchApi("POST", "/decks/export", { body, query: { as } });
  const kind = select(KINDS, null, () => preview.refresh());
  const cardDatabaseNotice = () =>
    notice(
      "info",
      "Cockatrice also needs the deck's cards. ",
      button("Download the card database", async () => saveResponse(await exportAs("cockatrice_cards")), {
        class: "link",
      }),
    );
  const preview = deferred(async () => {
    const response = await exportAs(kind.value);
    const text = h("textarea.listing", {
      readonly: true,
      rows: 14,
      "aria-label": "Exported deck",
      value: await response.clone().text(),
    });
    const download = button([icon("download"), "Download"], () => saveResponse(response.clone()), {
      class: "primary",
    });
    return h(
      "div.stack",
      kind.value === "cockatrice" && cardDatabaseNotice(),
      text,
      h("div.row.end", copyButton(text), download),
    );
  });
  return openDialog("Export", () => [field("Kind of file", kind), preview], { wide: true });
}
