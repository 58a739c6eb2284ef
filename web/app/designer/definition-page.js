// A system's zones, card types and attributes.

import { api, ApiError, getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { itemsOf } from "../core/text.js";
import { field, form, select } from "../ui/controls.js";
import { panel } from "../ui/records.js";
import { detailFields, editableList, heading, publish, systemUrl, textField } from "./parts.js";

/** @type {[Schema<"AttributeKind">, string][]} */
const KINDS = [
  ["integer", "Whole number"],
  ["text", "Text"],
  ["list", "List"],
  ["boolean", "Yes or no"],
];
/** @type {Pick<System, "zones" | "types" | "attributes">} */
const EXAMPLE = { zones: ["main"], types: { unit: "main", spell: "main" }, attributes: { cost: "integer" } };

/** @param {Visit} visit */
export default async function definitionPage({ params: { system: id }, signal }) {
  const system = id ? await api.get("/systems/{id}", { path: { id }, signal }) : null;
  const start = system ?? EXAMPLE;
  const details = detailFields(system);
  const zones = h("input", {
    name: "/zones",
    required: true,
    value: start.zones.join(", "),
    autocapitalize: "none",
  });
  const types = Object.entries(start.types).map(([name, zones]) => ({ name, zones: [zones].flat() }));
  const attributes = Object.entries(start.attributes).map(([name, kind]) => ({ name, kind }));

  const typeList = editableList(
    "type",
    types,
    () => ({ name: "", zones: itemsOf(zones.value).slice(0, 1) }),
    (type) => [
      textField("Type", { required: true, value: type.name }, (name) => (type.name = name)),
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
    () => ({ name: "", kind: /** @type {const} */ ("integer") }),
    (attribute) => [
      textField("Attribute", { required: true, value: attribute.name }, (name) => (attribute.name = name)),
      field(
        "Holds",
        select(KINDS, attribute.kind, (kind) => Object.assign(attribute, { kind })),
      ),
    ],
  );

  const write = async () => {
    const path = { id: details.id() };
    if (!system) await refuseIfTaken(path.id);
    const body = {
      ...details.read(),
      zones: itemsOf(zones.value),
      types: Object.fromEntries(types.map(({ name, zones }) => [name, zones])),
      attributes: Object.fromEntries(attributes.map(({ name, kind }) => [name, kind])),
    };
    await api.put("/systems/{id}", { path, body });
  };
  return h(
    "div.page.narrow",
    heading(system ? "Edit the game" : "New game", system),
    form(
      () => publish(write, "The game is saved.", systemUrl(details.id())),
      h("div.panel.stack", details.elements),
      panel(
        "Decks",
        null,
        field("Zones", zones, "The parts of a deck, separated by commas. Cards are drawn from the first."),
        typeList,
      ),
      panel("Cards", h("small", "Besides a name, a type and text"), attributeList),
      h("div.row.end", h("button.primary", "Save the game")),
    ),
  );
}

/**
 * Saving under the id of one of the user's own games would replace it.
 * @param {string} id
 */
async function refuseIfTaken(id) {
  const known = await Promise.all(
    [false, true].map((archived) => getAll("/systems", { query: { archived } })),
  );
  if (!known.flat().some((system) => system.id === id)) return;
  throw new ApiError({
    status: 409,
    code: "conflict",
    detail: `There is already a game with the id “${id}”.`,
  });
}
