import { h } from "../core/dom.js";
import { parseMarkup } from "./markup.js";

/**
 * A card's text with its bold, italics and symbols.
 * @param {string} text
 * @param {Pick<System, "symbols">} system
 * @returns {Child}
 */
export function richText(text, { symbols }) {
  return parseMarkup(text, symbols).map(({ text, symbol, isBold, isItalic }) => {
    const plain = symbol ? symbolElement(symbol) : text;
    const slanted = isItalic ? h("em", plain) : plain;
    return isBold ? h("strong", slanted) : slanted;
  });
}

/** @param {System["symbols"][string]} symbol */
export function symbolElement({ label, text, colour }) {
  const style = colour ? { background: colour, color: isLight(colour) ? "#221a17" : "#faf4e4" } : undefined;
  return h(
    "span.symbol",
    { class: colour && "disc", role: "img", "aria-label": label, title: label, style },
    text,
  );
}

/** @param {string} colour As `#rrggbb`. */
function isLight(colour) {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((start) =>
    parseInt(colour.slice(start, start + 2), 16),
  );
  return 299 * red + 587 * green + 114 * blue > 140_000;
}
