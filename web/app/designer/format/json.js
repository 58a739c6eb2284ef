// A format's definition as JSON text.

import { isObject } from "../merge.js";

/** @import { Definition } from "./definition.js" */

/** What a format's file or the API's answer holds besides the definition. */
const OTHER_FIELDS = [
  "archived",
  "description",
  "id",
  "name",
  "owner",
  "playable_as",
  "revision",
  "system",
  "taken_down",
  "visibility",
  "warnings",
];
const WIDEST_LINE = 100;

/**
 * JSON in which whatever fits on a line stands on one.
 * @param {unknown} value
 * @returns {string}
 */
export function formatJson(value, indent = "") {
  const flat = JSON.stringify(value, null, 1)
    .replace(/([[{])\n */g, "$1")
    .replace(/\n *([\]}])/g, "$1")
    .replace(/\n */g, " ");
  const fits = indent !== "" && indent.length + flat.length <= WIDEST_LINE;
  if (fits || typeof value !== "object" || value === null) return flat;
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const lines = Object.entries(value).map(
    ([key, item]) => `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${formatJson(item, inner)}`,
  );
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

/**
 * Checks only what the form needs in order to show it. The server judges the rest.
 * @param {string} text
 * @returns {{ definition: Definition, name: string } | string} A string tells what is wrong.
 */
export function parseDefinition(text) {
  let parsed;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    return `This is not yet JSON: ${/** @type {SyntaxError} */ (error).message}`;
  }
  if (!isObject(parsed)) return "A format is a JSON object, in curly brackets.";
  const definition = {
    extends: parsed.extends ?? null,
    sets: parsed.sets ?? [],
    released_only: parsed.released_only ?? false,
    anchors: parsed.anchors ?? {},
    rules: parsed.rules ?? [],
  };
  const unknown = Object.keys(parsed).find(
    (key) => !Object.hasOwn(definition, key) && !OTHER_FIELDS.includes(key),
  );
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  const { sets, anchors, rules } = definition;
  if (unknown !== undefined) return `A format has no field “${unknown}”.`;
  if (!isText(definition.extends ?? "")) return "“extends” is a format's id, or null.";
  if (!Array.isArray(sets) || !sets.every(isText)) return "“sets” is a list of sets' ids.";
  if (typeof definition.released_only !== "boolean") return "“released_only” is true or false.";
  if (!isObject(anchors) || !Object.values(anchors).every(isText))
    return "“anchors” gives a query for each name.";
  if (!Array.isArray(rules) || !rules.every(isObject)) return "“rules” is a list of objects.";
  return { definition: /** @type {Definition} */ (definition), name: isText(parsed.name) ? parsed.name : "" };
}
