// What a format says about decks, edited by form or as JSON.

import { fill, h } from "../../core/dom.js";
import { field, segments, select } from "../../ui/controls.js";
import { panel } from "../../ui/records.js";
import { notice } from "../../ui/states.js";
import { editableList, keyField } from "../parts.js";
import { formatJson, parseDefinition } from "./json.js";
import { queryField } from "./query-field.js";
import { ruleList } from "./rules.js";

/**
 * @typedef {object} Definition
 * @property {string | null} extends
 * @property {string[]} sets
 * @property {boolean} released_only
 * @property {Record<string, string>} anchors
 * @property {Schema<"Rule">[]} rules
 */

/**
 * @typedef {object} Options
 * @property {System} system
 * @property {{ id: string, name: string }[]} parents
 * @property {{ id: string, name: string }[]} fanSets
 * @property {(definition: Definition) => void} onChange Called at the start, too.
 * @property {(name: string) => void} onName Takes the name of a whole format that was pasted.
 * @property {AbortSignal} signal
 */

/** @type {["form" | "json", string][]} */
const VIEWS = [
  ["form", "Form"],
  ["json", "JSON"],
];

/**
 * @param {Definition} definition The controls change it in place.
 * @param {Options} options
 */
export function definitionEditor(definition, options) {
  const body = h("div.stack", formView(definition, options));
  /** @type {ReturnType<typeof jsonView> | null} */
  let json = null;

  /** @param {Definition} parsed */
  const take = (parsed) => (definition = parsed);
  /** @param {"form" | "json"} view */
  const show = (view) => {
    if (view === "json" && json) return;
    // The form could not show it, and would lose it.
    if (json && !json.input.reportValidity()) return drawViews("json");
    json = view === "json" ? jsonView(definition, take, options) : null;
    fill(body, json?.elements ?? formView(definition, options));
  };
  const views = h("div");
  /** @param {"form" | "json"} view */
  const drawViews = (view) => fill(views, segments("Edit as", VIEWS, view, show));
  drawViews("form");

  let reported = "";
  const reportChange = () => {
    const text = JSON.stringify(definition);
    if (text !== reported) options.onChange(JSON.parse(text));
    reported = text;
  };
  reportChange();
  return {
    element: h("div.stack", { oninput: reportChange, onchange: reportChange }, views, body),
    /** Includes JSON that does not parse, so that it counts as an unsaved change. */
    read: () => ({
      ...structuredClone(definition),
      ...(json?.input.validity.customError && { json: json.input.value }),
    }),
  };
}

/**
 * @param {Definition} definition
 * @param {(definition: Definition) => void} onParsed
 * @param {Options} options
 */
function jsonView(definition, onParsed, { onName }) {
  const input = h("textarea.listing", {
    rows: 24,
    spellcheck: "false",
    autocapitalize: "none",
    value: formatJson(definition),
  });
  const fault = h("div.fault");
  input.addEventListener("input", () => {
    const parsed = parseDefinition(input.value);
    input.setCustomValidity(typeof parsed === "string" ? parsed : "");
    fill(fault, input.validationMessage !== "" && notice("warn", input.validationMessage));
    if (typeof parsed === "string") return;
    onParsed(parsed.definition);
    if (parsed.name) onName(parsed.name);
  });
  const hint =
    "The fields “extends”, “sets”, “released_only”, “anchors” and “rules”. You can paste a whole format's file.";
  return { input, elements: [fault, field("The format as JSON", input, hint)] };
}

/**
 * @param {Definition} definition
 * @param {Options} options
 */
function formView(definition, options) {
  const context = { system: options.system, definition, signal: options.signal };
  return [
    panel("Cards", null, poolFields(definition, options)),
    panel(
      "Anchors",
      h("small", "Cards that the rules refer to, such as a leader"),
      anchorList(definition, context),
    ),
    panel("Rules", h("small", "Cards are picked by search queries"), ruleList(definition.rules, context)),
  ];
}

/**
 * @param {Definition} definition
 * @param {Options} options
 */
function poolFields(definition, { system, parents, fanSets }) {
  const parent = select(
    [["", "Nothing"], ...withUnlisted(parents, definition.extends ? [definition.extends] : [])],
    definition.extends,
    (id) => (definition.extends = id || null),
    { name: "/extends" },
  );
  const boxes = withUnlisted(fanSets, definition.sets).map(([id, name]) => {
    const onchange = () => {
      const others = definition.sets.filter((other) => other !== id);
      definition.sets = box.checked ? [...others, id] : others;
    };
    const box = h("input", { type: "checkbox", checked: definition.sets.includes(id), onchange });
    return h("label.choice", box, name);
  });
  const released = h("input", { type: "checkbox", checked: definition.released_only });
  released.addEventListener("change", () => (definition.released_only = released.checked));
  const playable = system.play ? " To be playable, it must extend a built-in one." : "";
  return [
    field("Extends", parent, `It takes over that format's rules and cards.${playable}`),
    boxes.length > 0 && h("fieldset", { name: "/sets" }, h("legend", "Fan sets to allow"), boxes),
    h("label.choice", released, "Bar spoilers: cards whose sets are not yet released"),
  ];
}

/**
 * Choices that keep what the format already names, even where that is unlisted or archived.
 * @param {{ id: string, name: string }[]} listed
 * @param {string[]} named
 * @returns {[string, string][]}
 */
function withUnlisted(listed, named) {
  const names = new Map(listed.map(({ id, name }) => [id, name]));
  for (const id of named) names.set(id, names.get(id) ?? id);
  return [...names];
}

/**
 * @param {Definition} definition
 * @param {import("./fields.js").Context} context
 */
function anchorList(definition, context) {
  const anchors = Object.entries(definition.anchors).map(([name, of]) => ({ name, of }));
  const keep = () => (definition.anchors = Object.fromEntries(anchors.map(({ name, of }) => [name, of])));
  const list = editableList(
    "anchor",
    anchors,
    () => ({ name: anchors.length ? "" : "leader", of: "" }),
    (anchor) => [
      keyField("Anchor", "/anchors", anchor, anchors),
      queryField("Its cards", { required: true, value: anchor.of }, (of) => (anchor.of = of), context),
    ],
  );
  const hint = h(
    "small",
    "In a rule, ",
    h("code", "faction:$leader"),
    " matches cards that share a faction with the anchor “leader”, and ",
    h("code", "colors<=$leader"),
    " those whose colors are all among its own. The deck editor asks for an anchor's card first.",
  );
  return h("div.stack.tight", { oninput: keep }, hint, list);
}
