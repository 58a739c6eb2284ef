import { getSystem, listFormats, lookUpCards } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { ago, plural } from "../core/text.js";
import { costAttribute } from "../cards/facts.js";
import { cardPicture } from "../ui/card-picture.js";
import { icon } from "../ui/icons.js";
import { visibilityBadge } from "../ui/visibility.js";
import { idsOf, sizeOf } from "./list.js";
import { unsavedBadge } from "./unsaved.js";
import { verdictBadge } from "./verdict.js";

/** Without a leader, a tile's picture is chosen among this many of the rarest cards, to keep the lookup small. */
const CANDIDATES = 8;

/**
 * @param {Deck[]} decks
 * @param {(deck: Deck) => string} [noteOn] A line in place of the format and size.
 */
export async function deckTiles(decks, noteOn) {
  return h("ul.plain.deck-tiles", await tilesOf(decks, noteOn));
}

/**
 * @param {Deck[]} decks
 * @param {(deck: Deck) => string} [noteOn]
 */
export async function tilesOf(decks, noteOn) {
  const rarest = (/** @type {Deck} */ deck) =>
    idsOf(deck.cards.toSorted((a, b) => a.count - b.count).slice(0, CANDIDATES));
  const pictured = (/** @type {Deck} */ deck) =>
    deck.leaders.length ? deck.leaders.slice(0, 1) : rarest(deck);
  const [formats, cards] = await Promise.all([listFormats(), lookUpCards(decks.flatMap(pictured))]);
  const tile = async (/** @type {Deck} */ deck) => {
    const cover = await coverOf(pictured(deck).flatMap((id) => cards.get(id) ?? []));
    const format = formats.find(({ id }) => id === deck.format)?.name ?? deck.format;
    return h(
      "li.deck-tile",
      h("div.cover", { "aria-hidden": true }, cover && cardPicture(cover)),
      h(
        "div.stack.tight",
        h("a", { href: `/decks/${deck.id}` }, deck.name),
        deck.leaders.length > 0 && h("small.truncate.leader", cover?.name),
        h("small", noteOn?.(deck) ?? `${format} · ${plural(sizeOf(deck.cards), "card")}`),
        h("small.truncate", deck.starter ? "Starter deck" : `${deck.author} · ${ago(deck.updated_at)}`),
        h(
          "div.row",
          verdictBadge(deck.verdict),
          visibilityBadge(deck),
          unsavedBadge(deck.id),
          tally("heart", deck.likes, "like"),
          tally("comment", deck.comments, "comment"),
        ),
      ),
    );
  };
  return Promise.all(decks.map(tile));
}

/**
 * @param {import("../ui/icons.js").IconName} symbol
 * @param {number} count
 * @param {string} noun
 */
function tally(symbol, count, noun) {
  return (
    count > 0 && h("small.tally", { role: "img", "aria-label": plural(count, noun) }, icon(symbol), count)
  );
}

/**
 * The costliest card.
 * @param {Card[]} cards
 */
async function coverOf(cards) {
  const cost = cards[0] && costAttribute(await getSystem(cards[0].system));
  const weight = (/** @type {Card} */ card) => Number(card.attributes[cost ?? ""]) || 0;
  return cards.toSorted((a, b) => weight(b) - weight(a))[0];
}
