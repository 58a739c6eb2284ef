// What a sheet has that its system lacks, and the offer to add it or to read it as something else.

import { h } from "../../core/dom.js";
import { caption } from "../../core/text.js";
import { button, select } from "../../ui/controls.js";
import { panel } from "../../ui/records.js";
import { CARD_COLUMNS, columnTitle } from "./choices.js";

/** @typedef {Schema<"SheetInspection">} Inspection */

/**
 * @typedef {object} Decision
 * @property {Record<string, string>} columns Headers, each with what it is read as.
 * @property {Schema<"SystemPatch">} additions New attributes and types.
 */

const ADD = "+";

/** @param {string} type */
const looseName = (type) => type.toLowerCase().replace(/[ _-]/g, "");

/**
 * The types in the sheet's type column that the system lacks.
 * @param {Inspection} found
 * @param {System} system
 */
function newTypes({ columns, system: proposed }, system) {
  if (!columns.some((column) => column.proposed === "type" && column.known_as === "type")) return [];
  const known = new Set(Object.keys(system.types).map(looseName));
  const given = Object.keys(proposed.types).filter((type) => type !== proposed.sheet?.default_type);
  return given.filter((type) => !known.has(looseName(type)));
}

/**
 * @param {Inspection} found An inspection that was compared with the system.
 * @param {System} system
 * @param {{ canEdit: boolean, mapped: Record<string, string> }} state `mapped` has the headers that are settled.
 * @param {(decision: Decision) => unknown} apply
 */
export function unknownParts(found, system, { canEdit, mapped }, apply) {
  const unknown = found.columns.filter(
    ({ header, known_as }) => known_as === null && !Object.hasOwn(mapped, header),
  );
  const types = canEdit ? newTypes(found, system) : [];
  if (!unknown.length && !types.length) return null;

  const used = new Set([...found.columns.map(({ known_as }) => known_as), ...Object.values(mapped)]);
  const attributes = Object.keys(system.attributes).map(
    (name) => /** @type {[string, string]} */ ([name, caption(name)]),
  );
  const free = [...attributes, ...CARD_COLUMNS].filter(([name]) => !used.has(name));
  const choices = unknown.map((column) => {
    const { header, proposed } = column;
    const isNew =
      Object.hasOwn(found.system.attributes, proposed) && !Object.hasOwn(system.attributes, proposed);
    /** @type {[string, string][]} */
    const options = [
      ["", "Leave it out"],
      ...(canEdit && isNew
        ? [/** @type {[string, string]} */ ([ADD, `Add the attribute “${proposed}”`])]
        : []),
      ...free.map(([name, label]) => /** @type {[string, string]} */ ([name, `Read it as: ${label}`])),
    ];
    const likeliest = free.some(([name]) => name === proposed) ? proposed : "";
    return {
      column,
      control: select(options, likeliest, undefined, { "aria-label": `Meaning of ${header}` }),
    };
  });
  const typeBoxes = types.map((type) => ({ type, box: h("input", { type: "checkbox" }) }));

  const decide = () => {
    const added = choices.filter(({ control }) => control.value === ADD).map(({ column }) => column.proposed);
    /**
     * @template Value
     * @param {Record<string, Value>} entries
     */
    const ofAdded = (entries) =>
      Object.fromEntries(Object.entries(entries).filter(([name]) => added.includes(name)));
    const meanings = choices.map(({ column, control }) => [
      column.header,
      control.value === ADD ? column.proposed : control.value,
    ]);
    const ticked = typeBoxes.filter(({ box }) => box.checked).map(({ type }) => [type, system.zones[0]]);
    return apply({
      columns: Object.fromEntries(meanings),
      additions: {
        attributes: ofAdded(found.system.attributes),
        fields: ofAdded(found.system.fields),
        types: Object.fromEntries(ticked),
      },
    });
  };
  return panel(
    "New in this sheet",
    h("small", canEdit ? "The game remembers your choices" : "Only the game's designers can add to it"),
    h(
      "ul.plain.sheet-columns",
      choices.map(({ column, control }) => h("li", columnTitle(column), control)),
    ),
    typeBoxes.map(({ type, box }) => h("label.choice", box, `Add the card type “${type}”`)),
    h("div.row.end", button("Apply, and check again", decide)),
  );
}
