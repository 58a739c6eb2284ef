// A card's text and attributes, for display.

import { h } from "../core/dom.js";
import { caption } from "../core/text.js";
import { cardPicture } from "../ui/card-picture.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { richText } from "./rich-text.js";

/** @typedef {Pick<Card, "name" | "type" | "text" | "attributes">} Face */

/** @param {string} id */
export const cardUrl = (id) => `/cards/${encodeURIComponent(id)}`;

/** @param {Card["attributes"][string] | undefined} value */
export function attributeText(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

/**
 * What pages call an attribute.
 * @param {string} name
 * @param {System} system
 */
export const attributeLabel = (name, system) => system.fields[name]?.label ?? caption(name);

/**
 * Those that everyone can read.
 * @param {System} system
 */
export function integerAttributes({ attributes, fields }) {
  return Object.keys(attributes).filter((name) => attributes[name] === "integer" && !fields[name]?.private);
}

/**
 * The attribute that the API draws a deck's curve by.
 * @param {System} system
 */
export function costAttribute(system) {
  const integers = integerAttributes(system);
  return ["rank", "cost"].find((name) => integers.includes(name)) ?? integers[0];
}

/**
 * A card's cost in a circle, or a blank of the same size.
 * @param {Card | undefined} card
 * @param {System} system
 */
export function costPip(card, system) {
  const name = costAttribute(system) ?? "";
  const value = attributeText(card?.attributes[name]);
  return h("span.pip", { title: value && `${attributeLabel(name, system)} ${value}` }, value);
}

/**
 * "Ship · movement 2 · attack 4"
 * @param {Card} card
 * @param {System} system
 */
export function cardLine(card, system) {
  const shown = integerAttributes(system).filter(
    (name) => name !== costAttribute(system) && Object.hasOwn(card.attributes, name),
  );
  return [
    caption(card.type),
    ...shown.map(
      (name) => `${system.fields[name]?.label ?? name.replaceAll("_", " ")}\u00a0${card.attributes[name]}`,
    ),
  ].join(" · ");
}

/**
 * @param {Face} card
 * @param {System} system
 */
export function cardFacts({ text, attributes }, system) {
  const present = Object.keys(system.attributes).filter((name) => Object.hasOwn(attributes, name));
  const flavour = present.find((name) => /^flavou?r(_text)?$/.test(name) && !system.fields[name]?.private);
  const names = present.filter((name) => name !== flavour);
  return [
    text && h("p.prose.rules-text", richText(text, system)),
    flavour && h("p.prose.muted", h("i", richText(attributeText(attributes[flavour]), system))),
    h(
      "dl.facts",
      names.map((name) =>
        h(
          "div",
          h("dt", attributeLabel(name, system), system.fields[name]?.private && " (private)"),
          h("dd", richText(attributeText(attributes[name]), system)),
        ),
      ),
    ),
  ];
}

/**
 * The printing in a set, or else the one that the server pictures.
 * @param {Card} card
 * @param {string | null} [set]
 */
export function printingOf({ printings }, set) {
  return (
    printings.find((printing) => printing.set === set) ??
    printings.findLast(({ art }) => art) ??
    printings.at(-1)
  );
}

/**
 * All that one printing of a card says, on both of its sides.
 * @param {Card} card
 * @param {System} system
 * @param {string | null} [set]
 */
export function printedFacts(card, system, set) {
  const { back } = card;
  const attributes = { ...card.attributes, ...printingOf(card, set)?.attributes };
  return [
    cardFacts({ ...card, attributes }, system),
    back &&
      h(
        "section.stack.back-face",
        { "aria-label": "Back face" },
        h("header", h("p.eyebrow", `Back · ${caption(back.type)}`), h("h2", back.name)),
        cardFacts(back, system),
      ),
  ];
}

/**
 * A card's picture, with a button that turns it over if it has a back.
 * @param {Card} card
 * @param {string | null} [set]
 */
export function turnablePicture(card, set) {
  const front = cardPicture(card, { eager: true, large: true, set: set ?? undefined });
  if (!card.back) return front;
  const back = cardPicture(
    { ...card, name: card.back.name },
    { eager: true, large: true, set: set ?? undefined, face: "back" },
  );
  const turn = () => (front.isConnected ? front.replaceWith(back) : back.replaceWith(front));
  return h("div.stack.tight.turnable", front, button("Turn it over", turn, { class: "small" }));
}

/**
 * Shows a card in a dialog.
 * @param {Card} card
 * @param {System} system
 * @param {string | null} [set] Chooses a printing.
 */
export function showCard(card, system, set) {
  const link = h("a", { href: cardUrl(card.id) }, "Legality, revisions and decks");
  const words = h("div.stack", h("p.eyebrow", caption(card.type)), printedFacts(card, system, set), link);
  return openDialog(card.name, () => h("div.card-spread", turnablePicture(card, set), words), {
    wide: true,
  });
}
