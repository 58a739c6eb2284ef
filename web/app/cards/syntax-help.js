import { h } from "../core/dom.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { costAttribute } from "./facts.js";
import { term } from "./query.js";

const OPERATORS = {
  integer: "a whole number",
  text: "the whole text",
  list: "one item of the list",
  boolean: "true or false",
};

/**
 * Explains the query language in a system's own terms.
 * @param {System} system
 * @returns {Promise<string | undefined>} The example that the user picked.
 */
export function showSyntaxHelp(system) {
  const [first = "", second = first] = Object.keys(system.types).map((type) => term("type", type));
  const cost = costAttribute(system);
  const examples = [
    ["draw", "A word in the name or the text"],
    ['"draw 1 card"', "These words, in this order"],
    ["name:s text:draw", "Terms side by side must all match"],
    [first, "One type of card"],
    [`-${first}`, "A minus excludes"],
    ...(cost ? [[`${cost}<=2`, "Numbers compare with = != < <= > >="]] : []),
    [`(${first} or ${second}) text:draw`, "Either; brackets group"],
  ];
  const fields = [
    ["name, text", "contains"],
    ["type", Object.keys(system.types).join(", ")],
    ["zone", system.zones.join(", ")],
    ["id, set, legal", "the id of a card, a set or a format"],
    ...Object.entries(OPERATORS).map(([kind, takes]) => [
      Object.keys(system.attributes)
        .filter((name) => system.attributes[name] === kind)
        .join(", "),
      takes,
    ]),
  ].filter(([names]) => names);
  /** @param {(example?: string) => void} close */
  const content = (close) => [
    h(
      "p.muted",
      "Pick an example to try it. Case and accents never matter, and a pasted name always finds its card.",
    ),
    h(
      "dl.syntax",
      examples.map(([query, meaning]) => [
        h(
          "dt",
          button(h("code", query), () => close(query), { class: "small" }),
        ),
        h("dd", meaning),
      ]),
    ),
    h("h3", `Fields in ${system.name}`),
    h(
      "dl.syntax",
      fields.map(([names, takes]) => [h("dt", h("code", names)), h("dd", takes)]),
    ),
  ];
  return openDialog("Search syntax", content, { wide: true });
}
