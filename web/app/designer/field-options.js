// The controls for what a game says of one attribute besides its kind.

import { h } from "../core/dom.js";
import { itemsOf } from "../core/text.js";
import { textField } from "./parts.js";

/** @typedef {Schema<"FieldOptions">} Options */

/** @type {["per_printing" | "on_face" | "private", boolean, string][]} Each with its default. */
const SWITCHES = [
  ["on_face", true, "Shown on the card's picture"],
  ["per_printing", false, "Belongs to a printing, and may differ between sets"],
  ["private", false, "Private: only maintainers read it, in any revision"],
];

/**
 * The controls change `options` in place, and leave out what has its default, as the API does.
 * @param {{ name: string, options: Options }} attribute
 */
export function optionFields({ name, options }) {
  const summary = h("summary", summaryOf(options));
  /**
   * @template {keyof Options} Key
   * @param {Key} key
   * @param {Options[Key] | undefined} value
   */
  const set = (key, value) => {
    if (value === undefined) delete options[key];
    else options[key] = value;
    summary.textContent = summaryOf(options);
  };
  const switches = SWITCHES.map(([key, usual, label]) => {
    const box = h("input", { type: "checkbox", checked: options[key] ?? usual });
    box.addEventListener("input", () => set(key, box.checked === usual ? undefined : box.checked));
    return h("label.choice", box, label);
  });
  const label = { name: `/fields/${name}/label`, value: options.label ?? "", maxlength: 40 };
  const aliases = { name: `/fields/${name}/aliases`, value: options.aliases?.join(", ") ?? "" };
  return h(
    "details.field-options",
    summary,
    h(
      "div.stack.tight",
      h(
        "div.columns",
        textField("Label", label, (text) => set("label", text || undefined)),
        textField("Search aliases", aliases, (text) =>
          set("aliases", text ? itemsOf(text.toLowerCase()) : undefined),
        ),
      ),
      switches,
    ),
  );
}

/** @param {Options} options */
function summaryOf({ label, aliases = [], per_printing, on_face, private: isPrivate }) {
  const parts = [
    label && `“${label}”`,
    ...aliases.map((alias) => `${alias}:`),
    per_printing && "per printing",
    on_face === false && "not on the picture",
    isPrivate && "private",
  ];
  return ["Options", ...parts.filter(Boolean)].join(" · ");
}
