// The dialog that makes a PDF of a game, a set or a deck.

import { attributeLabel } from "../cards/facts.js";
import { fetchApi } from "../core/api.js";
import { h } from "../core/dom.js";
import { field, form, select } from "./controls.js";
import { openDialog } from "./dialog.js";
import { saveResponse } from "./files.js";
import { icon } from "./icons.js";

const USES_LETTER = /-(US|CA|MX|PH)$/;

/** What a sheet calls the number of copies in the box. */
const QUANTITIES = ["qty", "quantity", "count", "copies"];

/**
 * A choice among the attributes that could say how many of each card to print.
 * @param {System} system
 */
function quantitySelect(system) {
  const { attributes, fields } = system;
  const names = Object.keys(attributes).filter(
    (name) => attributes[name] === "integer" && !fields[name]?.private,
  );
  const options = names.map((name) => /** @type {[string, string]} */ ([name, attributeLabel(name, system)]));
  const likeliest = names.find((name) => QUANTITIES.includes(name)) ?? "";
  return names.length ? select([["", "Nothing"], ...options], likeliest) : null;
}

/**
 * @param {string} name What is printed.
 * @param {string} route
 * @param {{ path?: object, body?: object }} request With a body, it is sent by POST.
 * @param {System} [system] Given where the cards are no deck, whose entries have counts of their own.
 */
export function showPrinting(name, route, request, system) {
  const quantity = system && quantitySelect(system);
  const paper = select(
    [
      ["a4", "A4"],
      ["letter", "Letter"],
    ],
    USES_LETTER.test(navigator.language) ? "letter" : "a4",
  );
  const style = select(
    [
      ["colour", "Colour, with art"],
      ["ink_saving", "Ink-saving: text and outlines"],
    ],
    "colour",
  );
  const copies = h("input", { name: "/copies", type: "number", min: 1, max: 99, value: 1, required: true });
  const since = h("input", {
    name: "/since",
    "data-codes": "nothing_to_print",
    type: "number",
    min: 0,
    placeholder: "All cards",
  });
  /** @param {() => void} close */
  const download = async (close) => {
    const query = {
      paper: paper.value,
      style: style.value,
      copies: copies.value,
      copies_from: quantity?.value,
      since: since.value,
    };
    await saveResponse(await fetchApi(request.body ? "POST" : "GET", route, { ...request, query }));
    close();
  };
  return openDialog(`Print ${name}`, (close) =>
    form(
      () => download(close),
      h("p.muted", "Nine cards of 63 × 88 mm to a page, with cut marks. Print it at 100%."),
      field("Paper", paper),
      field("Style", style),
      field(system ? "Copies of each card" : "Copies of the deck", copies),
      quantity && field("Multiplied by", quantity),
      field(
        "Only cards changed since version",
        since,
        "The margin of each page that you printed gives its version.",
      ),
      h("div.row.end", h("button.primary", icon("download"), "Download the PDF")),
    ),
  );
}
