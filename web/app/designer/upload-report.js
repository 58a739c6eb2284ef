// What the server found in a sheet.

import { attributeText } from "../cards/facts.js";
import { h } from "../core/dom.js";
import { plainWords } from "../core/errors.js";
import { caption, plural } from "../core/text.js";
import { button } from "../ui/controls.js";
import { notice } from "../ui/states.js";

/** @typedef {Schema<"UploadReport">["cards"][number]} CardChange */

/** More cards than this, under one heading, are folded away. */
const MOST_UNFOLDED = 30;
const MOST_LISTED = 1000;

/**
 * @param {Schema<"CellFault">[]} cells
 * @param {string} [advice]
 */
export function badCells(
  cells,
  advice = `Mend ${cells.length > 1 ? "these cells" : "this cell"} and choose the file again.`,
) {
  return [notice("bad", `Nothing was published. ${advice}`), cellTable("Bad cells", cells)];
}

/** @param {Schema<"CellFault">[]} warnings */
export function sheetWarnings(warnings) {
  return (
    warnings.length > 0 && [
      notice("warn", "Some of the sheet is not used, or is unclear."),
      cellTable("Warnings", warnings),
    ]
  );
}

/**
 * @param {string} label
 * @param {Schema<"CellFault">[]} cells
 */
function cellTable(label, cells) {
  const titles = ["Row", "Column", "Trouble"].map((title) => h("th", { scope: "col" }, title));
  const rows = cells.map(({ row, column, message }) =>
    h("tr", h("td", row), h("td", h("code", column)), h("td", plainWords(message))),
  );
  return h(
    "div.panel.scrolls",
    h("table", { "aria-label": label }, h("thead", h("tr", titles)), h("tbody", rows)),
  );
}

/** @typedef {import("../core/errors.js").ApiError} ApiError */

/**
 * A refusal that the designer can overrule.
 * @param {ApiError} error
 * @param {() => unknown} allow
 * @param {{ label: string, cause: string, advice: string, action: string }} words
 */
function overrulable(error, allow, { label, cause, advice, action }) {
  const findings = (error.problem.errors ?? []).map(({ message }) => h("li", plainWords(message)));
  return [
    notice("bad", `Nothing was published: ${cause}`),
    h(
      "section.panel.stack",
      { "aria-label": label },
      h("ul", findings),
      h("p", advice),
      h("div.row.end", button(action, allow, { class: "danger" })),
    ),
  ];
}

/**
 * @param {ApiError} error
 * @param {() => unknown} allow
 */
export function movedNames(error, allow) {
  return overrulable(error, allow, {
    label: "Moved names",
    cause: "this sheet gives cards' names to other cards' ids.",
    advice:
      "Decks hold cards by id, so saved decks would get different cards. This happens when the ids are row numbers and a row is inserted or sorted. Give each card its old id back, and choose the file again.",
    action: "I mean to move them",
  });
}

/**
 * @param {ApiError} error
 * @param {() => unknown} allow
 */
export function disagreements(error, allow) {
  return overrulable(error, allow, {
    label: "Disagreements",
    cause: "this sheet would undo changes that another set's sheet has made.",
    advice:
      "A card is the same in all of its sets. Copy the newer rows into this sheet, and choose the file again.",
    action: "I mean to undo them",
  });
}

/** @param {Schema<"UploadReport">} report */
export function uploadReport(report) {
  const { unchanged, warnings, decks_made_illegal } = report;
  const cards = new Map(report.cards.map((card) => [card.id, card]));
  const renamed = new Set(report.renamed);
  const groups = Object.entries({
    Added: report.added,
    Changed: report.changed.filter((id) => !renamed.has(id)),
    Withdrawn: report.withdrawn,
    Renamed: report.renamed,
    "Left to other sets": report.removed,
    "Revised in other sets too": report.revised_reprints,
  }).filter(([, ids], index) => index < 3 || ids.length > 0);
  /**
   * @param {string} title
   * @param {number} count
   */
  const figure = (title, count) => h("li", h("b", count.toLocaleString("en")), " ", h("small", title));
  return [
    notice("good", "The sheet is sound. This was a dry run: nothing changes until you publish."),
    decks_made_illegal > 0 &&
      notice("warn", `Publishing would make ${plural(decks_made_illegal, "saved deck")} illegal.`),
    h(
      "section.panel.stack",
      { "aria-label": "Dry run" },
      h(
        "ul.plain.figures",
        groups.map(([title, ids]) => figure(title, ids.length)),
        figure("Unchanged", unchanged),
      ),
      groups.map(([title, ids]) => ids.length > 0 && cardList(title, ids, cards)),
    ),
    sheetWarnings(warnings),
  ];
}

/**
 * @param {string} title
 * @param {string[]} ids
 * @param {Map<string, CardChange>} cards
 */
function cardList(title, ids, cards) {
  const listed = ids.flatMap((id) => cards.get(id) ?? []).slice(0, MOST_LISTED);
  const rest = ids.length - listed.length;
  return h(
    "details",
    { open: ids.length <= MOST_UNFOLDED },
    h("summary", h("b", title)),
    h(
      "ul.plain.card-changes",
      listed.map(cardChange),
      rest > 0 && h("li.muted", `and ${plural(rest, "more card")}`),
    ),
  );
}

/** @param {any} value A cell's value: rulings and deck rules are lists of objects. */
function spell(value) {
  const item = (/** @type {any} */ item) =>
    typeof item !== "object" ? item : item.date ? `${item.date}: ${item.text}` : JSON.stringify(item);
  return attributeText(Array.isArray(value) ? value.map(item) : value) || "none";
}

/** @param {CardChange} card */
function cardChange({ name, fields }) {
  const changes = fields.map(({ field, before, after }) =>
    h("li", `${caption(field)}: `, h("del.muted", spell(before)), " → ", h("ins", spell(after))),
  );
  return h("li", name, changes.length > 0 && h("ul", changes));
}
