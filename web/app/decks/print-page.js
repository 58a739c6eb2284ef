import { lookUpCards } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { setTitle } from "../core/router.js";
import { plural } from "../core/text.js";
import { storedDraft } from "../editor/stored.js";
import { cardPicture } from "../ui/card-picture.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { showPrinting } from "../ui/print.js";
import { emptyState, notice } from "../ui/states.js";
import { fetchDeck } from "./fetch.js";
import { idsOf, sizeOf } from "./list.js";

const PER_SHEET = 9;
const MOST_CARDS = 50 * PER_SHEET;

/**
 * A saved deck, or with `draft` in the query or no id in the path, what is in the editor.
 * @param {Visit} visit
 */
export default async function printPage({ params: { id }, query, signal }) {
  const isDraft = !id || query.has("draft");
  const deck =
    (isDraft ? storedDraft(id)?.content : null) ?? (id ? await fetchDeck(id, { query, signal }) : null);
  const back = h(
    "a.button",
    { href: id ? `/decks/${id}${isDraft ? "/edit" : ""}` : "/build" },
    "Back to the deck",
  );
  if (!deck?.cards.length) return emptyState("Nothing to print", "The deck has no cards yet.", back);
  const name = deck.name || "Untitled deck";
  setTitle(name);

  const cards = await lookUpCards(idsOf(deck.cards));
  const known = deck.cards.filter(({ card }) => cards.has(card));
  /** @type {{ card: Card, set?: string }[]} */
  const copies = known.flatMap(({ card, count, printing }) =>
    Array(count).fill({ card: cards.get(card), set: printing }),
  );
  const pictures = copies
    .slice(0, MOST_CARDS)
    .map(({ card, set }) => cardPicture(card, { eager: true, large: true, set }));
  const makePdf = () =>
    showPrinting(name, "/decks/print.pdf", { body: { name, format: deck.format, cards: known } });
  const sheets = Array.from({ length: Math.ceil(pictures.length / PER_SHEET) }, (_, sheet) =>
    h("div.print-sheet", pictures.slice(sheet * PER_SHEET, (sheet + 1) * PER_SHEET)),
  );
  const loaded = Promise.all(
    pictures.map((picture) => new Promise((done) => (picture.onload = picture.onerror = done))),
  );
  const advice = `${plural(pictures.length, "card")} on ${plural(sheets.length, "sheet")} of A4 or Letter. Print at 100% for cards of 63 × 88 mm.`;
  return [
    h(
      "div.page.narrow.on-screen",
      h(
        "header.page-head",
        h("div.stack.tight", h("h1", name), h("p.muted", advice)),
        h(
          "div.row",
          back,
          button([icon("print"), "Print"], () => loaded.then(() => print())),
          button([icon("download"), "PDF with cut marks"], makePdf, { class: "primary" }),
        ),
      ),
      pictures.length < sizeOf(deck.cards) &&
        notice("warn", `Some cards are left out: unknown ones, and any past the first ${MOST_CARDS}.`),
    ),
    h("div.print-sheets", sheets),
  ];
}
