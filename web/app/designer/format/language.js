// The rule language as the form shows it: which fields each part takes, and what they are called.

/** @typedef {{ usual: string[], optional: string[] }} Layout The usual fields show even while they are empty. */

/** @type {Map<string, Layout & { label: string, hint: string }>} */
export const KINDS = new Map([
  [
    "count",
    {
      label: "Count cards",
      hint: "Limits how many of the deck's cards match.",
      usual: ["of", "min", "max"],
      optional: ["one_of", "distinct", "having", "per", "plus"],
    },
  ],
  [
    "copies",
    {
      label: "Limit copies",
      hint: "Limits how many matching cards share a name.",
      usual: ["of", "max"],
      optional: ["max_from", "by"],
    },
  ],
  [
    "sum",
    {
      label: "Add up",
      hint: "Limits the total of an attribute or a point list. Players see it as a budget.",
      usual: ["of", "attribute", "min", "max"],
      optional: ["points", "one_of", "distinct", "having", "per", "plus"],
    },
  ],
  ["forbid", { label: "Forbid cards", hint: "No card of the deck may match.", usual: ["of"], optional: [] }],
  [
    "allow",
    {
      label: "Allow cards",
      hint: "Exempts cards from the rules that forbid them under the same code.",
      usual: ["of", "max"],
      optional: [],
    },
  ],
]);

export const ON_ANY_RULE = ["when", "unless", "from", "until", "severity", "message"];

/** @type {Layout} */
export const MEASURE = {
  usual: ["of", "attribute"],
  optional: ["points", "distinct", "having", "every", "times", "when", "unless"],
};

/** @type {Layout} A measure that is a condition. Its limits are plain numbers. */
export const LIMITED_MEASURE = {
  usual: ["of", "min", "max"],
  optional: ["attribute", ...MEASURE.optional],
};

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {"code" | "query" | "amount" | "condition" | "integer" | "integers" | "attribute" | "field" | "fields"
 *   | "points" | "date" | "severity" | "text"} control
 * @property {string} [hint]
 */

/** @type {Record<string, Field>} */
export const FIELDS = {
  code: { label: "Code", control: "code" },
  of: { label: "Which cards", control: "query" },
  attribute: { label: "Attribute", control: "attribute" },
  points: { label: "Point list", control: "points", hint: "A card's id and its points on each line." },
  min: { label: "At least", control: "amount" },
  max: { label: "At most", control: "amount" },
  one_of: { label: "Exactly one of", control: "integers", hint: "Such as 0, 5." },
  plus: { label: "Added to the total", control: "amount" },
  distinct: { label: "Count different", control: "field", hint: "Each value counts once." },
  having: { label: "With at least so many copies", control: "integer" },
  per: { label: "Separately for each", control: "field" },
  max_from: { label: "A card's own limit", control: "attribute" },
  by: { label: "Copies share", control: "fields", hint: "Fields in place of the name, such as name, pitch." },
  every: { label: "Divided by", control: "integer", hint: "Rounding down." },
  times: { label: "Multiplied by", control: "integer", hint: "It may be negative." },
  when: { label: "Only if", control: "condition" },
  unless: { label: "Unless", control: "condition" },
  from: { label: "From", control: "date" },
  until: { label: "Until", control: "date" },
  severity: { label: "Breaking it is", control: "severity" },
  message: {
    label: "Message",
    control: "text",
    hint: "It may use {actual}, {min}, {max}, {value} and {cards}.",
  },
};
