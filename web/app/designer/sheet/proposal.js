// The columns of a sheet, each with what the server proposes for it and the means to correct that.

import { h } from "../../core/dom.js";
import { select } from "../../ui/controls.js";
import { CARD_COLUMNS, columnTitle } from "./choices.js";

/** @typedef {Schema<"SheetInspection">} Inspection */
/** @typedef {keyof typeof USES} Use */

/**
 * What the designer has changed, by header. The server works `columns` into its proposal; the page does the rest.
 * @typedef {object} Corrections
 * @property {Map<string, string>} columns
 * @property {Map<string, Schema<"AttributeKind">>} kinds
 * @property {Map<string, Use>} uses
 */

/** @type {[Schema<"AttributeKind">, string][]} */
const KINDS = [
  ["integer", "Whole number"],
  ["text", "Text"],
  ["list", "List"],
  ["boolean", "Yes or no"],
];
const USES = {
  face: { label: "On the card", options: {} },
  printing: { label: "Differs by printing", options: { per_printing: true } },
  search: { label: "Only for search", options: { on_face: false } },
  private: { label: "Private note", options: { on_face: false, private: true } },
};
const KIND_PREFIX = "kind:";

/** @returns {Corrections} */
export const noCorrections = () => ({ columns: new Map(), kinds: new Map(), uses: new Map() });

/**
 * The proposed system with the corrections that the page makes itself.
 * @param {Inspection} found
 * @param {Corrections} corrections
 */
export function correctedSystem({ system, columns }, { kinds, uses }) {
  const corrected = structuredClone(system);
  for (const { header, proposed } of columns) {
    if (!Object.hasOwn(system.attributes, proposed)) continue;
    const kind = kinds.get(header);
    const use = uses.get(header);
    const { label, aliases = [] } = optionsOf(system, proposed);
    if (kind) corrected.attributes[proposed] = kind;
    if (use) corrected.fields[proposed] = { label, aliases, ...USES[use].options };
  }
  return corrected;
}

/**
 * @param {Inspection["system"]} system
 * @param {string} attribute
 * @returns {Schema<"FieldOptions">}
 */
const optionsOf = ({ fields }, attribute) => (Object.hasOwn(fields, attribute) && fields[attribute]) || {};

/**
 * @param {Schema<"FieldOptions">} options
 * @returns {Use}
 */
function useOf(options) {
  if (options.private) return "private";
  if (options.per_printing) return "printing";
  return options.on_face === false ? "search" : "face";
}

/**
 * @param {Inspection} found
 * @param {Corrections} corrections The controls change them in place.
 * @param {() => unknown} inspectAgain
 */
export function proposalList(found, corrections, inspectAgain) {
  const system = correctedSystem(found, corrections);
  const rows = found.columns.map((column) => {
    const { header, proposed } = column;
    const kind = Object.hasOwn(system.attributes, proposed) ? system.attributes[proposed] : undefined;

    /** @param {string} choice */
    const readAs = (choice) => {
      if (choice.startsWith(KIND_PREFIX)) {
        corrections.kinds.set(
          header,
          /** @type {Schema<"AttributeKind">} */ (choice.slice(KIND_PREFIX.length)),
        );
        if (kind) return;
        // The server makes an attribute's name from any text that is no column's.
        return correct(`${header}.`);
      }
      for (const [other, taken] of corrections.columns)
        if (choice && taken === choice) corrections.columns.delete(other);
      return correct(choice);
    };
    /** @param {string} meaning */
    const correct = (meaning) => {
      corrections.columns.set(header, meaning);
      return inspectAgain();
    };

    /** @type {[string, string][]} */
    const choices = [
      ...CARD_COLUMNS,
      ...KINDS.map(
        ([kind, label]) =>
          /** @type {[string, string]} */ ([KIND_PREFIX + kind, `Attribute: ${label.toLowerCase()}`]),
      ),
      ["", "Leave it out"],
    ];
    const current = kind ? KIND_PREFIX + kind : proposed;
    if (choices.every(([value]) => value !== current))
      choices.unshift([current, `On the back: ${current.replace("back_", "")}`]);
    /** @param {string} purpose */
    const named = (purpose) => ({ "aria-label": `${purpose} ${header}`, "data-key": `${purpose} ${header}` });
    const name = h("input.query", {
      ...named("Search name of"),
      value: proposed,
      autocapitalize: "none",
      spellcheck: "false",
    });
    name.addEventListener("change", () => correct(`${name.value.trim() || header}.`));
    const use = select(
      Object.entries(USES).map(([use, { label }]) => [use, label]),
      useOf(optionsOf(system, proposed)),
      (use) => corrections.uses.set(header, /** @type {Use} */ (use)),
      named("Use of"),
    );
    return h(
      "li",
      columnTitle(column),
      select(choices, current, readAs, named("Meaning of")),
      kind && [name, use],
    );
  });
  const titles = ["Column", "Read as", "Name in searches", "Use"].map((title) => h("small", title));
  return h(
    "ul.plain.sheet-columns.proposed",
    { "aria-label": "Columns" },
    h("li.titles", { "aria-hidden": true }, titles),
    rows,
  );
}
