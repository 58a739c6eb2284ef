// What the pages that take a sheet both offer.

import { h } from "../../core/dom.js";
import { field, select } from "../../ui/controls.js";

/** What a sheet can hold besides attributes. @type {[column: string, label: string][]} */
export const CARD_COLUMNS = [
  ["name", "Name"],
  ["type", "Type"],
  ["text", "Rules text"],
  ["id", "Id"],
  ["number", "Collector number"],
  ["image_url", "Picture's address"],
  ["formerly", "Former name"],
  ["rulings", "Rulings"],
  ["deck_rules", "Deck rules"],
  ["back_name", "Name on the back"],
  ["back_type", "Type on the back"],
  ["back_text", "Text on the back"],
];

/**
 * A choice among a workbook's worksheets, if it has several.
 * @param {Schema<"SheetInspection">} found
 * @param {(worksheet: string) => unknown} onChosen
 */
export function worksheetField({ worksheets, worksheet }, onChosen) {
  if (worksheets.length < 2) return null;
  const options = worksheets.map((name) => /** @type {[string, string]} */ ([name, name]));
  const choice = select([...options, ["*", "All of them"]], worksheet, onChosen, { "data-key": "worksheet" });
  return field("Worksheet", choice, `The workbook has ${worksheets.length}.`);
}

/** @param {Schema<"InspectedColumn">} column */
export function columnTitle({ header, samples, unreadable_cells }) {
  const nothing = unreadable_cells ? "Dates or errors" : "Empty";
  return h("div.column-title", h("b", header), h("small.truncate", samples.join(" · ") || nothing));
}

/**
 * Reads a file once, so that what is published is what was checked even if the file changes on disk.
 * @param {File} file
 */
export async function snapshotOf(file) {
  return new Blob([await file.arrayBuffer()]);
}

/** @param {File} file */
export const titleOf = (file) => file.name.replace(/\.\w+$/, "").replaceAll("_", " ");
