// A format's rules, each folded to one line until it is opened.

import { fill, h } from "../../core/dom.js";
import { field, select } from "../../ui/controls.js";
import { editableList } from "../parts.js";
import { objectFields } from "./fields.js";
import { KINDS, ON_ANY_RULE } from "./language.js";

/** @import { Context } from "./fields.js" */

/** A format with more rules than this starts with all of them folded. */
const MOST_UNFOLDED = 3;

/**
 * @param {Record<string, any>[]} rules
 * @param {Context} context
 */
export function ruleList(rules, context) {
  const folded = new Set(rules.length > MOST_UNFOLDED ? rules : []);
  return editableList(
    "rule",
    rules,
    () => ({ kind: "count", code: "" }),
    (rule, index) => {
      const summary = h("summary.truncate", summaryOf(rule));
      const summarize = () => fill(summary, summaryOf(rule));
      const ontoggle = () => (details.open ? folded.delete(rule) : folded.add(rule));
      /** @type {HTMLDetailsElement} */
      const details = h(
        "details",
        { open: !folded.has(rule), ontoggle, oninput: summarize, onchange: summarize },
        summary,
        ruleFields(rule, `/rules/${index}`, context),
      );
      return details;
    },
  );
}

/** @param {Record<string, any>} rule */
function summaryOf({ kind, code, of }) {
  return [
    h("b", String(code || "New rule")),
    h("small", ` ${KINDS.get(kind)?.label ?? kind} `),
    typeof of === "string" && h("code", of),
  ];
}

/**
 * @param {Record<string, any>} rule
 * @param {string} pointer
 * @param {Context} context
 */
function ruleFields(rule, pointer, context) {
  const element = h("fieldset", { name: pointer });
  /** @type {Record<string, unknown>} Values that the present kind does not take, in case the user goes back. */
  let spare = {};

  /** @param {string} kind */
  const changeKind = (kind) => {
    spare = { ...spare, ...rule };
    const { usual = [], optional = [] } = KINDS.get(kind) ?? {};
    const keys = ["code", ...usual, ...optional, ...ON_ANY_RULE];
    for (const key of Object.keys(rule)) delete rule[key];
    rule.kind = kind;
    for (const key of keys.filter((key) => key in spare)) {
      rule[key] = spare[key];
      delete spare[key];
    }
    draw();
  };
  const draw = () => {
    const { usual = [], optional = [], hint } = KINDS.get(rule.kind) ?? {};
    const name = `${pointer}/kind`;
    /** @type {[string, string][]} */
    const options = [...KINDS].map(([kind, { label }]) => [kind, label]);
    if (!KINDS.has(rule.kind)) options.unshift(["", "Choose…"]);
    const kind = field("Kind", select(options, rule.kind, changeKind, { name, "data-key": name }));
    const layout = { usual: ["code", ...usual], optional: [...optional, ...ON_ANY_RULE] };
    fill(element, h("small", hint), objectFields(rule, pointer, layout, context, kind));
  };
  draw();
  return element;
}
