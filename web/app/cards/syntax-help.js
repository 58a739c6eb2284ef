import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { plainWords } from "../core/errors.js";
import { plural } from "../core/text.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { deferred } from "../ui/states.js";
import { costAttribute } from "./facts.js";
import { term } from "./query.js";

/** @type {Record<string, string>} */
const TAKES = {
  integer: "A whole number.",
  text: "The whole text, or with ~= a part of it.",
  list: "One item of the list, or with ~= a part of one.",
  boolean: "True or false.",
};
const MOST_UNFOLDED = 12;

/**
 * Explains the query language in a system's own terms.
 * @param {System} system
 * @returns {Promise<string | undefined>} The example that the user picked.
 */
export function showSyntaxHelp(system) {
  const [first = "", second = first] = Object.keys(system.types).map((type) => term("type", type));
  const cost = costAttribute(system);
  const worded = Object.keys(system.attributes).find(
    (name) => system.attributes[name] === "text" && !system.fields[name]?.private,
  );
  const examples = [
    ["draw", "A word in the name or the text"],
    ['"draw 1 card"', "These words, in this order"],
    ["name:s text:draw", "Terms side by side must all match"],
    [first, "One type of card"],
    [`-${first}`, "A minus excludes"],
    ...(cost ? [[`${cost}<=2`, "Numbers compare with = != < <= > >="]] : []),
    [`(${first} or ${second}) text:draw`, "Either; brackets group"],
    ["text:draw|discard", "Either value of one field"],
    ...(worded ? [[`${worded}~=re`, "A part of an attribute's text"]] : []),
    [`has:${worded ?? "text"}`, "Cards that have a value in a field"],
    ["number<=10", "By collector number"],
  ];
  /** @param {(example?: string) => void} close */
  const content = (close) => [
    h(
      "p.muted",
      "Pick an example to try it. Case, accents and a name's punctuation never matter, and a pasted name always finds its card.",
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
    deferred(() => fieldList(system, close)),
  ];
  return openDialog("Search syntax", content, { wide: true });
}

/**
 * @param {System} system
 * @param {(query: string) => void} pick
 */
async function fieldList({ id }, pick) {
  const { items: fields } = await api.get("/systems/{id}/fields", { path: { id } });
  const rows = fields.map(({ name, label, aliases, kind, attribute, description, values: fixed, counts }) => {
    /** @type {{ value: unknown, count?: number }[]} */
    const known =
      fixed?.map((value) => counts.find((counted) => counted.value === value) ?? { value }) ?? counts;
    const values = known.map(({ value, count }) => {
      const query = term(name, String(value));
      const props = { class: "small", "aria-label": query, title: count && plural(count, "card") };
      return button(
        [h("span.truncate", String(value)), count && h("small", count)],
        () => pick(query),
        props,
      );
    });
    const rest = values.slice(MOST_UNFOLDED);
    return [
      h("dt", h("code", name), aliases.length > 0 && h("small", ` or ${aliases.join(", ")}`)),
      h(
        "dd.stack.tight",
        attribute ? [label && `${label}. `, TAKES[kind]].filter(Boolean).join("") : plainWords(description),
        values.length > 0 && h("div.values", values.slice(0, MOST_UNFOLDED)),
        rest.length > 0 &&
          h("details", h("summary", plural(rest.length, "more value")), h("div.values", rest)),
      ),
    ];
  });
  return h("dl.syntax.of-fields", rows);
}
