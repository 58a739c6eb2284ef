// A system's symbols, and the colours of its cards' frames.

import { api, getTagged, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { attributeLabel, attributeText } from "../cards/facts.js";
import { cardPicture } from "../ui/card-picture.js";
import { button, field, select } from "../ui/controls.js";
import { panel } from "../ui/records.js";
import { editableList, heading, keyField, systemUrl, textField } from "./parts.js";
import { publishingForm } from "./publishing-form.js";

/** @typedef {{ symbols: System["symbols"], frame: Schema<"CardFrame"> | null }} Values */

/** Offered for an attribute's values: to a value that names one, and otherwise in turn. */
const COLOURS = new Map([
  ["blue", "#2a69b8"],
  ["red", "#bd2a24"],
  ["green", "#3f8236"],
  ["gold", "#d3a02c"],
  ["purple", "#6d479c"],
  ["teal", "#12858a"],
  ["orange", "#dd7420"],
  ["brown", "#8a5a30"],
  ["grey", "#75787d"],
  ["pink", "#c8508c"],
  ["yellow", "#f3cd55"],
  ["white", "#efeadb"],
  ["black", "#3a3639"],
]);
const MOST_SUGGESTED = 12;
const SAMPLE_SIZE = 500;
const PREVIEWED = 4;
/** How designers usually write a symbol. */
const LIKELY_CODE = /\[[^[\]\s]{1,20}\]|\{[^{}\s]{1,20}\}/g;

/** @param {Visit} visit */
export default async function lookPage({ params: { system: id = "" }, signal }) {
  /** @type {System} The newest that was read, whose other fields a save sends back. */
  let system;
  const load = async () => {
    const { value, tag } = await getTagged("/systems/{id}", { path: { id }, signal });
    system = value;
    return { system, tag, value: { symbols: value.symbols, frame: value.frame ?? null } };
  };
  const [stored, { items: fields }, { items: cards }] = await Promise.all([
    load(),
    api.get("/systems/{id}/fields", { path: { id }, signal }),
    api.get("/cards", { query: { system: id, limit: SAMPLE_SIZE }, signal }),
  ]);
  /** @param {string} attribute */
  const valuesOf = (attribute) =>
    attribute === "type"
      ? Object.keys(system.types)
      : (fields.find(({ name }) => name === attribute)?.counts ?? []).map(({ value }) => String(value));

  /** @type {import("./publishing-form.js").Subject<Values>} */
  const subject = {
    noun: "look",
    stored,
    start: stored.value,
    draw: (values) => {
      const frame = frameFields(values.frame, system, valuesOf);
      const symbols = symbolFields(values.symbols, cards);
      return {
        elements: [frame.element, symbols.element],
        id: () => id,
        read: () => ({ symbols: symbols.read(), frame: frame.read() }),
      };
    },
    load,
    save: (_, values, headers) => {
      const { name, zones, types } = system;
      return api.put("/systems/{id}", { path: { id }, body: { name, zones, types, ...values }, headers });
    },
    urlAfter: () => `${systemUrl(id)}/look`,
    signal,
  };
  const pictures = examples(cards, stored.system).map((card) => h("li", cardPicture(card)));
  return h(
    "div.page.narrow",
    heading(
      "Symbols and frames",
      stored.system,
      h("a.button", { href: withQuery("/cards", { system: id }) }, "See the cards"),
    ),
    h(
      "ul.plain.card-pictures",
      { "aria-label": "Cards as they are saved", style: { "--card-width": "10rem" } },
      pictures,
    ),
    publishingForm(subject),
  );
}

/**
 * A few cards with different frames, and symbols if any has them.
 * @param {Card[]} cards
 * @param {System} system
 */
function examples(cards, { frame, symbols }) {
  const byFrame = Map.groupBy(
    cards,
    (card) => attributeText(card.attributes[frame?.attribute ?? ""]) || card.type,
  );
  const hasSymbol = (/** @type {Card} */ card) =>
    Object.keys(symbols).some((code) => card.text.includes(code));
  return [...byFrame.values()]
    .slice(0, PREVIEWED)
    .flatMap((alike) => alike.find(hasSymbol) ?? alike.slice(0, 1));
}

/**
 * @param {string} value
 * @param {(colour: string) => unknown} onColour
 */
function colourInput(value, onColour) {
  const input = h("input", { type: "color", value });
  input.addEventListener("input", () => onColour(input.value));
  return input;
}

/** @param {string[]} values */
function suggestedColours(values) {
  const named = values.map((value) => COLOURS.get(value.toLowerCase().replace("gray", "grey")));
  const free = [...COLOURS.values()].filter((colour) => !named.includes(colour));
  return values.map((name, index) => ({ name, colour: named[index] ?? free.shift() ?? "" }));
}

/**
 * @param {Values["frame"]} start
 * @param {System} system
 * @param {(attribute: string) => string[]} valuesOf
 */
function frameFields(start, system, valuesOf) {
  let colours = Object.entries(start?.colours ?? {}).map(([name, colour]) => ({ name, colour }));
  const nextColour = (/** @type {number} */ index) => [...COLOURS.values()][index % COLOURS.size] ?? "";
  const list = h("div");
  const drawList = () =>
    fill(
      list,
      editableList(
        "colour",
        colours,
        () => ({ name: "", colour: nextColour(colours.length) }),
        (entry) => [
          keyField("Value", "/frame/colours", entry, colours),
          field(
            "Colour",
            colourInput(entry.colour, (colour) => (entry.colour = colour)),
          ),
        ],
      ),
    );
  const attributes = Object.keys(system.attributes).filter((name) => !system.fields[name]?.private);
  const attribute = select(
    [
      ["type", "Card type"],
      ...attributes.map((name) => /** @type {[string, string]} */ ([name, attributeLabel(name, system)])),
    ],
    start?.attribute,
    (chosen) => {
      colours = suggestedColours(valuesOf(chosen).slice(0, COLOURS.size));
      drawList();
    },
    { name: "/frame/attribute" },
  );
  drawList();
  return {
    element: panel(
      "Frames",
      null,
      field("Coloured by", attribute, "A colour is chosen for any value that has none here."),
      list,
    ),
    read: () =>
      attribute.value === "type" && !colours.length
        ? null
        : {
            attribute: attribute.value,
            colours: Object.fromEntries(colours.map(({ name, colour }) => [name, colour])),
          },
  };
}

/**
 * @param {Values["symbols"]} start
 * @param {Card[]} cards
 */
function symbolFields(start, cards) {
  const symbols = Object.entries(start).map(([name, symbol]) => ({ name, ...symbol }));
  const codes = [...new Set(cards.flatMap((card) => card.text.match(LIKELY_CODE) ?? []))];
  const place = h("div.stack");

  /** @param {(typeof symbols)[number]} symbol */
  function row(symbol) {
    const colour = colourInput(symbol.colour ?? "#d3a02c", (chosen) => (symbol.colour = chosen));
    const hasDisc = h("input", { type: "checkbox", checked: Boolean(symbol.colour) });
    const follow = () => {
      symbol.colour = hasDisc.checked ? colour.value : undefined;
      colour.disabled = !hasDisc.checked;
    };
    hasDisc.addEventListener("change", follow);
    follow();
    return [
      keyField("Written as", "/symbols", symbol, symbols),
      textField(
        "Shown as",
        { required: true, maxlength: 12, value: symbol.text },
        (text) => (symbol.text = text),
      ),
      textField(
        "Called",
        { required: true, maxlength: 40, value: symbol.label },
        (label) => (symbol.label = label),
      ),
      h("label.choice", hasDisc, "On a disc"),
      field("Disc's colour", colour),
    ];
  }

  function draw() {
    const unknown = codes
      .filter((code) => symbols.every(({ name }) => name !== code))
      .slice(0, MOST_SUGGESTED);
    /** @param {string} name */
    const add = (name) => {
      const label = name.slice(1, -1);
      symbols.push({ name, label, text: [...label][0]?.toUpperCase() ?? "" });
      draw();
    };
    fill(
      place,
      editableList("symbol", symbols, () => ({ name: "", label: "", text: "" }), row),
      unknown.length > 0 &&
        h(
          "div.row",
          h("small", "Found in the cards:"),
          unknown.map((code) =>
            button(code, () => add(code), { class: "small", "aria-label": `Add ${code}` }),
          ),
        ),
    );
  }
  draw();
  return {
    element: panel("Symbols", h("small", "Cards may also use **bold** and *italics*"), place),
    read: () => Object.fromEntries(symbols.map(({ name, ...symbol }) => [name, symbol])),
  };
}
