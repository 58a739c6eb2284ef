// The controls for a rule's fields. Amounts and conditions nest, and so do their controls. Each changes the rule in
// place, and is named by its JSON pointer, so that the server's faults land beside it.

import { integerAttributes } from "../../cards/facts.js";
import { fill, h } from "../../core/dom.js";
import { itemsOf } from "../../core/text.js";
import { field, select } from "../../ui/controls.js";
import { isObject } from "../merge.js";
import { editableList } from "../parts.js";
import { FIELDS, LIMITED_MEASURE, MEASURE } from "./language.js";
import { queryField } from "./query-field.js";

/** @import { Field, Layout } from "./language.js" */

/** @typedef {{ system: System, definition: import("./definition.js").Definition, signal: AbortSignal }} Context */

/**
 * One value within a rule. Setting it to undefined leaves it out.
 * @typedef {{ pointer: string, get: () => any, set: (value: unknown) => void }} Slot
 */

/** @typedef {(about: Omit<Field, "control">, slot: Slot, context: Context) => HTMLElement} Control */

/**
 * @param {Record<string, any>} holder An object or a list.
 * @param {string | number} key
 * @param {string} pointer The holder's.
 * @returns {Slot}
 */
function slotIn(holder, key, pointer) {
  return {
    pointer: `${pointer}/${key}`,
    get: () => holder[key] ?? undefined,
    set: (value) => (value === undefined ? delete holder[key] : (holder[key] = value)),
  };
}

/**
 * The usual fields of a rule or a measure, any others that are set, and a menu of the rest.
 * @param {Record<string, any>} object
 * @param {string} pointer
 * @param {Layout} layout
 * @param {Context} context
 * @param {Child} [first]
 */
export function objectFields(object, pointer, layout, context, first) {
  /** @param {string} key */
  const draw = (key) => {
    const about = /** @type {Field} */ (FIELDS[key]);
    const control = layout === LIMITED_MEASURE && about.control === "amount" ? "integer" : about.control;
    return CONTROLS[control](about, slotIn(object, key, pointer), context);
  };
  const shown = new Set([...layout.usual, ...Object.keys(FIELDS).filter((key) => object[key] != null)]);
  /** @type {[string, string][]} */
  const others = layout.optional
    .filter((key) => !shown.has(key))
    .map((key) => [key, FIELDS[key]?.label ?? key]);
  /** @param {string} key */
  const add = (key) => {
    const added = draw(key);
    more.before(added);
    menu.selectedOptions[0]?.remove();
    menu.value = "";
    /** @type {HTMLElement | null} */ (added.querySelector("[name]"))?.focus();
  };
  const menu = select([["", "Add a field…"], ...others], "", add, { "aria-label": "Add a field" });
  const more = h("div.whole.more-fields", menu);
  return h("div.rule-fields", first, [...shown].map(draw), more);
}

/**
 * @param {Props} props
 * @param {(text: string) => unknown} [parse]
 * @returns {Control}
 */
function typed(props, parse = String) {
  return ({ label, hint }, slot) => {
    const value = [slot.get() ?? []].flat().join(", ");
    const input = h("input", { name: slot.pointer, value, autocapitalize: "none", ...props });
    input.addEventListener("input", () =>
      slot.set(input.value.trim() ? parse(input.value.trim()) : undefined),
    );
    return field(label, input, hint);
  };
}

/**
 * @param {string} none
 * @param {(system: System) => string[]} namesIn
 * @returns {Control}
 */
function chosen(none, namesIn) {
  return ({ label, hint }, slot, { system }) => {
    const names = new Set([...namesIn(system), ...[slot.get() ?? []].flat().map(String)]);
    /** @type {[string, string][]} */
    const options = [["", none], ...[...names].map((name) => /** @type {[string, string]} */ ([name, name]))];
    return field(
      label,
      select(options, slot.get(), (name) => slot.set(name || undefined), { name: slot.pointer }),
      hint,
    );
  };
}

/** @param {HTMLElement} element It takes a row of its own. */
function whole(element) {
  element.classList.add("whole");
  return element;
}

/** @type {Control} */
function severity({ label }, slot) {
  /** @type {[string, string][]} */
  const options = [
    ["violation", "Illegal"],
    ["warning", "A warning"],
  ];
  return field(label, select(options, slot.get(), slot.set, { name: slot.pointer }));
}

/** @type {Control} */
function query({ label }, slot, context) {
  const props = {
    name: slot.pointer,
    value: slot.get(),
    placeholder: `All, or a query such as zone:${context.system.zones[0]}`,
  };
  return whole(queryField(label, props, (text) => slot.set(text || undefined), context));
}

/** @type {Control} */
function points({ label, hint }, slot) {
  const value = Object.entries(slot.get() ?? {})
    .map(([id, points]) => `${id} ${points}`)
    .join("\n");
  const input = h("textarea.listing", { name: slot.pointer, rows: 5, value, placeholder: "black-pearl 3" });
  input.addEventListener("input", () => {
    const lines = input.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    const entries = lines.map((line) => /^([^\s:=,]+)[\s:=,]+(-?\d+)$/.exec(line));
    const unread = lines[entries.indexOf(null)];
    input.setCustomValidity(unread ? `“${unread}” is not an id and a whole number.` : "");
    const table = entries.flatMap((entry) => (entry ? [[entry[1], Number(entry[2])]] : []));
    slot.set(table.length ? Object.fromEntries(table) : undefined);
  });
  return whole(field(label, input, hint));
}

/**
 * An amount or a condition: each is a plain value, a measure, or a list of more of its own kind.
 * @param {{ noun: string, shapes: [string, string, string], plain: Control, measure: Layout, blank: unknown }} kind
 *   `shapes` names those three for the user.
 * @returns {Control}
 */
function nested(kind) {
  /** @type {Control} */
  const control = (about, slot, context) => {
    const element = h("div.nested");
    const shapeOf = (/** @type {unknown} */ value) => (Array.isArray(value) ? 2 : Number(isObject(value)));
    /** @type {unknown[]} What was written in each shape, in case the user goes back to it. */
    const written = [];
    /** @param {string} shape */
    const reshape = (shape) => {
      const value = slot.get();
      written[shapeOf(value)] = value;
      slot.set(written[Number(shape)] ?? [undefined, {}, [value ?? kind.blank]][Number(shape)]);
      draw();
    };
    /** @param {Record<string, any>} value */
    const parts = (value) =>
      Array.isArray(value)
        ? editableList(
            kind.noun,
            value,
            () => kind.blank,
            (_, index) =>
              control(
                { label: `${about.label}, part ${index + 1}` },
                slotIn(value, index, slot.pointer),
                context,
              ),
          )
        : objectFields(value, slot.pointer, kind.measure, context);
    const draw = () => {
      const value = slot.get();
      const shape = shapeOf(value);
      const props = {
        class: "shape",
        "aria-label": `Kind of ${kind.noun}: ${about.label}`,
        "data-key": slot.pointer,
      };
      const shapes = select(
        kind.shapes.map((label, index) => [String(index), label]),
        String(shape),
        reshape,
        props,
      );
      const content = shape
        ? h("fieldset", { name: slot.pointer }, h("legend", about.label), parts(value))
        : kind.plain(about, slot, context);
      element.classList.toggle("whole", shape > 0 || content.classList.contains("whole"));
      fill(element, shapes, content);
    };
    draw();
    return element;
  };
  return control;
}

const integer = typed({ type: "number" }, Number);
const text = typed({ maxlength: 500, autocapitalize: "sentences" });

/** @type {Record<Field["control"], Control>} */
const CONTROLS = {
  code: typed({ required: true, placeholder: "deck_size" }),
  text: (about, slot, context) => whole(text(about, slot, context)),
  date: typed({ type: "date" }),
  integer,
  integers: typed({ pattern: "\\s*-?\\d+(\\s*,\\s*-?\\d+)*\\s*" }, (list) => itemsOf(list).map(Number)),
  fields: typed({}, itemsOf),
  attribute: chosen("None", integerAttributes),
  field: chosen("None", ({ attributes }) => ["name", "id", "type", "zone", ...Object.keys(attributes)]),
  severity,
  query,
  points,
  amount: nested({
    noun: "amount",
    shapes: ["a number", "taken from the deck", "a sum of several"],
    plain: integer,
    measure: MEASURE,
    blank: 0,
  }),
  condition: nested({
    noun: "condition",
    shapes: ["the deck holds a match", "a total is within limits", "all of several hold"],
    plain: query,
    measure: LIMITED_MEASURE,
    blank: "",
  }),
};
