// A game's options as form fields.

import { h } from "../../core/dom.js";
import { field, select } from "../../ui/controls.js";

/** @import { Option } from "../table/contract.js" */

/**
 * Each option's value: the chosen one while it is still on offer, or else the default.
 * @param {Option[]} options
 * @param {Record<string, unknown>} chosen
 */
export function optionValues(options, chosen) {
  const entries = options.map(({ name, choices, initial, many }) => {
    const values = choices.map(([value]) => value);
    if (many) return [name, values.filter((value) => [chosen[name]].flat().includes(value))];
    return [name, values.includes(chosen[name]) ? chosen[name] : (initial ?? values[0])];
  });
  return /** @type {Record<string, unknown>} */ (Object.fromEntries(entries));
}

/**
 * @param {Option} option
 * @param {unknown} value
 * @param {(value: unknown) => void} onChange
 */
export function optionField({ name, label, choices, many, hint }, value, onChange) {
  if (!choices.length) return null;
  if (!many) {
    const control = select(
      choices.map(([, text], index) => [String(index), text]),
      String(choices.findIndex(([choice]) => choice === value)),
      (index) => onChange(choices[Number(index)]?.[0]),
      { name: `/options/${name}`, "data-key": name },
    );
    return field(label, control, hint);
  }
  const ticked = [value].flat();
  const boxes = choices.map(([choice, text]) => {
    const checked = ticked.includes(choice);
    const onchange = () =>
      onChange(checked ? ticked.filter((other) => other !== choice) : [...ticked, choice]);
    return h("label.choice", h("input", { type: "checkbox", checked, onchange, "data-key": choice }), text);
  });
  return h("fieldset.ticks", h("legend", label), h("div", boxes), hint && h("small", hint));
}
