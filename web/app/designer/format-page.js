import { integerAttributes } from "../cards/facts.js";
import { api } from "../core/api.js";
import { getSystem, listFormats, listSets } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";
import { itemsOf } from "../core/text.js";
import { field, form, select } from "../ui/controls.js";
import { panel } from "../ui/records.js";
import { signInWall } from "../ui/sign-in.js";
import {
  detailFields,
  editableList,
  heading,
  NEEDS_ACCOUNT,
  publish,
  systemUrl,
  textField,
} from "./parts.js";

/** @typedef {Schema<"Rule">} Rule */

/** @type {Record<Rule["kind"], { label: string, fields: (keyof Rule)[] }>} */
const KINDS = {
  count: { label: "Count cards", fields: ["min", "max", "one_of"] },
  copies: { label: "Limit copies", fields: ["max", "max_from"] },
  sum: { label: "Add up", fields: ["attribute", "min", "max", "one_of"] },
  forbid: { label: "Forbid cards", fields: [] },
};
/** @type {(keyof Rule)[]} */
const COMMON_FIELDS = ["kind", "code", "of", "when", "from", "until", "message", "severity"];

/** @param {Rule} rule */
const fieldsOf = (rule) => KINDS[rule.kind]?.fields ?? [];

/** @param {Visit} visit */
export default async function formatPage({ params: { system: game = "" }, query, signal }) {
  if (!username()) return signInWall(NEEDS_ACCOUNT, signal);
  const id = query.get("id");
  const [system, formats, sets, format] = await Promise.all([
    getSystem(game),
    listFormats(game),
    listSets(game),
    id ? api.get("/formats/{id}", { path: { id }, signal }) : null,
  ]);
  const details = detailFields(format, {
    taken: formats.filter(({ owner }) => owner === username()).map((own) => own.id),
  });
  const parentId = format ? format.extends : query.get("extends");
  const parents = withUnlisted(
    formats.filter((other) => other.id !== id),
    parentId ? [parentId] : [],
  );
  const parent = select([["", "Nothing"], ...parents], parentId, undefined, { name: "/extends" });
  const pool = withUnlisted(
    sets.filter(({ owner }) => owner !== system.owner),
    format?.sets ?? [],
  ).map(([id, name]) => ({
    id,
    name,
    box: h("input", { type: "checkbox", checked: format?.sets.includes(id) }),
  }));
  const rules = format?.rules ?? [];
  /** @returns {Rule} */
  const newRule = () => ({ kind: "count", code: "" });

  const write = () => {
    const chosenSets = pool.filter(({ box }) => box.checked).map((set) => set.id);
    const body = {
      ...details.read(),
      system: game,
      extends: parent.value || null,
      sets: chosenSets,
      rules: rules.map(tidy),
    };
    return api.put("/formats/{id}", { path: { id: details.id() }, body });
  };
  return h(
    "div.page.narrow",
    heading(format ? format.name : "New format", system),
    form(
      () => publish(write, "The format is saved.", systemUrl(game)),
      h(
        "div.panel.stack",
        details.elements,
        field(
          "Extends",
          parent,
          `It takes over that format's rules and cards.${system.play ? " To be playable, it must extend a built-in one." : ""}`,
        ),
        pool.length > 0 &&
          h(
            "fieldset",
            h("legend", "Fan sets to allow"),
            pool.map(({ box, name }) => h("label.choice", box, name)),
          ),
      ),
      panel(
        "Rules",
        h("small", "Cards are picked by search queries"),
        editableList("rule", rules, newRule, (rule, index, redraw) =>
          ruleFields(rule, index, system, redraw),
        ),
      ),
      h("div.row.end", h("button.primary", "Save the format")),
    ),
  );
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
 * Without empty fields, and those left over from another kind of rule.
 * @param {Rule} rule
 */
function tidy(rule) {
  const fields = [...COMMON_FIELDS, ...fieldsOf(rule)].filter((name) => (rule[name] ?? "") !== "");
  return /** @type {Rule} */ (Object.fromEntries(fields.map((name) => [name, rule[name]])));
}

/**
 * @param {Rule} rule
 * @param {number} index
 * @param {System} system
 * @param {() => void} redraw
 */
function ruleFields(rule, index, system, redraw) {
  /**
   * @param {string} label
   * @param {keyof Rule} key
   * @param {Props} [props]
   * @param {(text: string) => unknown} [parse]
   */
  const text = (label, key, props, parse = String) => {
    const value = [rule[key] ?? []].flat().join(", ");
    return textField(label, { name: `/rules/${index}/${key}`, value, ...props }, (text) =>
      Object.assign(rule, { [key]: text && parse(text) }),
    );
  };
  /**
   * @param {string} label
   * @param {keyof Rule} key
   * @param {[string, string][]} options
   */
  const choice = (label, key, options) => {
    const name = `/rules/${index}/${key}`;
    const change = (/** @type {string} */ value) => {
      Object.assign(rule, { [key]: value });
      if (key === "kind") redraw();
    };
    return field(label, select(options, String(rule[key] ?? ""), change, { name, "data-key": name }));
  };
  /** @type {[string, string][]} */
  const integers = [
    ["", "None"],
    ...integerAttributes(system).map((name) => /** @type {[string, string]} */ ([name, name])),
  ];
  /** @type {Partial<Record<keyof Rule, HTMLElement>>} */
  const limits = {
    attribute: choice("Attribute", "attribute", integers),
    min: text("At least", "min", { type: "number" }, Number),
    max: text("At most", "max", { type: "number" }, Number),
    one_of: text(
      "Or one of",
      "one_of",
      { placeholder: "0, 5", pattern: "\\s*-?\\d+(\\s*,\\s*-?\\d+)*\\s*" },
      (list) => itemsOf(list).map(Number),
    ),
    max_from: choice("Unless set by", "max_from", integers),
  };
  const hasMore = Boolean(
    rule.when || rule.from || rule.until || rule.message || rule.severity === "warning",
  );
  return [
    h(
      "div.rule-fields",
      choice(
        "Kind",
        "kind",
        Object.entries(KINDS).map(([kind, { label }]) => [kind, label]),
      ),
      text("Code", "code", { required: true, placeholder: "deck_size" }),
      h(
        "div.double",
        text("Which cards", "of", { placeholder: `All, or a query such as zone:${system.zones[0]}` }),
      ),
      fieldsOf(rule).map((name) => limits[name]),
    ),
    h(
      "details",
      { open: hasMore },
      h("summary", "Conditions and wording"),
      h(
        "div.rule-fields",
        h("div.double", text("Only if the deck holds", "when", { placeholder: "A query" })),
        text("From", "from", { type: "date" }),
        text("Until", "until", { type: "date" }),
        choice("Breaking it is", "severity", [
          ["violation", "Illegal"],
          ["warning", "A warning"],
        ]),
        h(
          "div.triple",
          text("Message", "message", { placeholder: "May use {actual}, {min}, {max} and {cards}" }),
        ),
      ),
    ),
  ];
}
