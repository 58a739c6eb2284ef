// A system's zones, card types and attributes.

import { api, getTagged } from "../core/api.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";
import { itemsOf } from "../core/text.js";
import { field, select } from "../ui/controls.js";
import { panel } from "../ui/records.js";
import { optionFields } from "./field-options.js";
import {
  detailFields,
  detailsOf,
  editableList,
  heading,
  keyField,
  NO_DETAILS,
  systemUrl,
  textField,
} from "./parts.js";
import { publishingForm } from "./publishing-form.js";

/** @typedef {import("./parts.js").Details & Pick<System, "zones" | "types" | "attributes" | "fields" | "opening_hand">} Values */

/** @type {[Schema<"AttributeKind">, string][]} */
const KINDS = [
  ["integer", "Whole number"],
  ["text", "Text"],
  ["list", "List"],
  ["boolean", "Yes or no"],
];
const USUAL_HAND = 5;
/** @type {Values} */
const EXAMPLE = {
  ...NO_DETAILS,
  zones: ["main"],
  types: { unit: ["main"], spell: ["main"] },
  attributes: { cost: "integer" },
  fields: {},
};

/** @param {Visit} visit */
export default async function definitionPage({ params: { system: id }, signal }) {
  /** @param {string} id */
  const load = async (id) => {
    const { value: system, tag } = await getTagged("/systems/{id}", { path: { id }, signal });
    return { system, tag, value: valuesOf(system) };
  };
  const stored = id ? await load(id) : null;
  const system = stored?.system ?? null;
  /** @type {import("./publishing-form.js").Subject<Values>} */
  const subject = {
    noun: "game",
    stored,
    start: stored?.value ?? EXAMPLE,
    draw: (values) => definitionFields(values, system),
    load,
    save: (id, body, headers) => api.put("/systems/{id}", { path: { id }, body, headers }),
    dryRun: (id, body, headers) =>
      api.put("/systems/{id}", { path: { id }, query: { dry_run: true }, body, headers }),
    urlAfter: systemUrl,
    signal,
  };
  return h(
    "div.page.narrow",
    heading(system ? "Edit the game" : "New game", system),
    publishingForm(subject),
  );
}

/**
 * @param {System} system
 * @returns {Values}
 */
function valuesOf(system) {
  const types = Object.entries(system.types).map(([name, zones]) => [name, [zones].flat()]);
  const { zones, attributes, fields, opening_hand } = system;
  return { ...detailsOf(system), zones, types: Object.fromEntries(types), attributes, fields, opening_hand };
}

/**
 * @param {Values} start
 * @param {System | null} system
 */
function definitionFields(start, system) {
  const details = detailFields(start, system, {
    canHide: !system || system.owner === username(),
    sharingHint:
      "Its members always can. If you hide it, others keep their decks, with the cards as they are now.",
  });
  const hand = h("input", {
    type: "number",
    name: "/opening_hand",
    min: 0,
    max: 100,
    value: start.opening_hand,
    placeholder: USUAL_HAND,
  });
  const zones = h("input", {
    name: "/zones",
    required: true,
    value: start.zones.join(", "),
    autocapitalize: "none",
  });
  const types = Object.entries(start.types).map(([name, zones]) => ({ name, zones: [zones].flat() }));
  const attributes = Object.entries(start.attributes).map(([name, kind]) => ({
    name,
    kind,
    options: { ...start.fields[name] },
  }));

  const typeList = editableList(
    "type",
    types,
    () => ({ name: "", zones: itemsOf(zones.value).slice(0, 1) }),
    (type) => [
      keyField("Type", "/types", type, types),
      textField(
        "Its zones, the usual one first",
        { required: true, value: type.zones.join(", ") },
        (text) => (type.zones = itemsOf(text)),
      ),
    ],
  );
  const attributeList = editableList(
    "attribute",
    attributes,
    () => ({ name: "", kind: /** @type {const} */ ("integer"), options: {} }),
    (attribute) => [
      keyField("Attribute", "/attributes", attribute, attributes),
      field(
        "Holds",
        select(KINDS, attribute.kind, (kind) => Object.assign(attribute, { kind })),
      ),
      optionFields(attribute),
    ],
  );
  return {
    elements: [
      h("div.panel.stack", details.elements),
      panel(
        "Decks",
        null,
        field("Zones", zones, "The parts of a deck, separated by commas. Cards are drawn from the first."),
        field("Opening hand", hand, "For draw odds. Give 0 if no cards are drawn."),
        typeList,
      ),
      panel("Cards", h("small", "Besides a name, a type and text"), attributeList),
    ],
    id: details.id,
    read: () => ({
      ...details.read(),
      zones: itemsOf(zones.value),
      types: Object.fromEntries(types.map(({ name, zones }) => [name, zones])),
      attributes: Object.fromEntries(attributes.map(({ name, kind }) => [name, kind])),
      fields: Object.fromEntries(
        attributes
          .filter(({ options }) => Object.keys(options).length)
          .map(({ name, options }) => [name, { ...options }]),
      ),
      opening_hand: hand.value
        ? Number(hand.value)
        : start.opening_hand === undefined
          ? undefined
          : USUAL_HAND,
    }),
  };
}
