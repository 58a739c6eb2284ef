// The formats and decks that a user may bring to a table.

import { api, getAll, isRefusal, withQuery } from "../core/api.js";
import { getFormat, getSystem, listFormats, listSystems } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { plainWords } from "../core/errors.js";
import { username } from "../core/session.js";
import { button, field } from "../ui/controls.js";
import { withAccount } from "../ui/sign-in.js";
import { notice } from "../ui/states.js";

/**
 * @typedef {Pick<Format, "id" | "name" | "system" | "playable_as">} TableFormat
 * @typedef {{ deck: Deck, isLegal: boolean | null }} DeckOffer `isLegal` is null until the server has been asked.
 */

const MOST_REASONS = 3;
const QUICK_DECK_CARDS = 100;

const ownDecks = async (/** @type {string | undefined} */ system) =>
  username() ? getAll("/decks", { query: { mine: true, system } }) : [];

/** @param {string} id */
const findFormat = (id) =>
  getFormat(id).catch((error) => (isRefusal(error, 404) ? null : Promise.reject(error)));

/**
 * The formats that can be played, system by system and simplest first. Unlisted and archived ones are in no list, so
 * they are found through the user's decks.
 * @param {(string | null | undefined)[]} wanted Formats to offer even if the user has no deck in them.
 */
export async function playableFormats(...wanted) {
  const [systems, listed] = await Promise.all([listSystems(), listFormats()]);
  const builtIn = systems.flatMap(({ play }) => play?.formats ?? []);
  const withDecks = systems.filter(({ play }) => play?.formats.length);
  const decks = (await Promise.all(withDecks.map(({ id }) => ownDecks(id)))).flat();
  const ids = new Set([...wanted.flatMap((id) => id ?? []), ...decks.map(({ format }) => format)]);
  for (const { id } of listed) ids.delete(id);
  const unlisted = (await Promise.all([...ids].map(findFormat))).flatMap((format) => format ?? []);
  /** @param {Format} format */
  const rank = ({ id }) => builtIn.indexOf(id) + 1 || builtIn.length + 1;
  return [...listed, ...unlisted]
    .filter(({ playable_as }) => playable_as)
    .sort((one, other) => rank(one) - rank(other));
}

/**
 * The formats of a system without a rulebook, every one of which can be played.
 * @param {string} system
 * @param {Deck | null} wanted A deck whose format may be unlisted.
 */
export async function openTableFormats(system, wanted) {
  const listed = await listFormats(system);
  const isUnlisted = wanted?.system === system && !listed.some(({ id }) => id === wanted.format);
  return [...listed, ...(isUnlisted ? [(await findFormat(wanted.format)) ?? []].flat() : [])];
}

/**
 * A game's format. Of a private one, a guest knows only the id.
 * @param {Schema<"Game">} game
 * @returns {Promise<TableFormat>}
 */
export async function tableFormat({ system, format }) {
  const id = format ?? "";
  return (await findFormat(id)) ?? { id, system, name: "this table's format", playable_as: null };
}

/**
 * The user's decks, legal or not, and the legal starter decks. The likeliest choice is first.
 * @param {TableFormat} format
 * @param {Deck | null} [wanted] A deck to offer too, whoever owns it.
 * @returns {Promise<DeckOffer[]>}
 */
export async function deckOffers(format, wanted) {
  const [system, own, starters] = await Promise.all([
    getSystem(format.system),
    ownDecks(format.system),
    getAll("/decks", { query: { starter: true, system: format.system } }),
  ]);
  const isBuiltIn = Boolean(system.play?.formats.includes(format.id));
  /** @param {Deck} deck */
  const offer = async (deck) => {
    if (deck.format === format.id) return { deck, isLegal: deck.verdict.legal };
    if (isBuiltIn) return { deck, isLegal: deck.verdict.legal_in.includes(format.id) };
    // A verdict says nothing of other fan formats. The user may have hundreds of decks, so those wait to be picked.
    return { deck, isLegal: deck.starter ? ((await verdictIn(format, deck))?.legal ?? null) : null };
  };
  const decks = [...own, ...starters];
  if (wanted?.system === format.system && !decks.some(({ id }) => id === wanted.id)) decks.push(wanted);
  const offers = await Promise.all(decks.map(offer));
  /** @param {DeckOffer} offer */
  const rank = ({ deck, isLegal }) => {
    if (!isLegal) return isLegal === null ? 3 : 4;
    return deck.format === format.id ? 0 : deck.format === format.playable_as ? 1 : 2;
  };
  return offers
    .filter(({ deck, isLegal }) => isLegal !== false || !deck.starter || deck.id === wanted?.id)
    .sort((one, other) => rank(one) - rank(other));
}

/**
 * The deck to preselect for a seat after the first: a starter deck, and another than the first seat's if there is one.
 * @param {DeckOffer[]} offers
 * @param {string | undefined} firstDeck
 */
export function opposingDeck(offers, firstDeck) {
  const starters = offers.map(({ deck }) => deck).filter((deck) => deck.starter);
  const others = starters.filter(({ id }) => id !== firstDeck);
  // Of the best suited format's, the first by id, which is the order in which the service seats them.
  const suited = others.filter(({ format }) => format === others[0]?.format).map(({ id }) => id);
  return suited.sort()[0] ?? starters[0]?.id ?? firstDeck;
}

/**
 * @param {TableFormat} format
 * @param {Deck} deck
 * @returns {Promise<Schema<"Verdict"> | null>} Null if the format is hidden from the user.
 */
async function verdictIn(format, deck) {
  if (deck.format === format.id) return deck.verdict;
  const body = { format: format.id, cards: deck.cards };
  return api
    .post("/decks/validate", { body })
    .catch((error) => (isRefusal(error, 404, 422) ? null : Promise.reject(error)));
}

/**
 * A list of decks. Below an illegal one stand the reasons, and the way to mend it.
 * @param {string} label
 * @param {TableFormat} format
 * @param {DeckOffer[]} offers
 * @param {string | undefined} value By default the first offer.
 * @param {(id: string) => void} [onChange]
 */
export function deckField(label, format, offers, value = offers[0]?.deck.id, onChange) {
  const reasons = h("div.deck-reasons");
  const judge = async () => {
    const offer = offers.find(({ deck }) => deck.id === select.value);
    fill(reasons);
    select.setCustomValidity("");
    if (!offer || offer.isLegal) return;
    const verdict = await verdictIn(format, offer.deck);
    if (!verdict || verdict.legal || offer.deck.id !== select.value) return;
    select.setCustomValidity("Pick a legal deck, or mend this one.");
    fill(reasons, illegalNotice(format, offer.deck, verdict));
  };
  const onchange = () => {
    onChange?.(select.value);
    return judge();
  };
  /** @type {HTMLSelectElement} */
  const select = h(
    "select",
    { required: true, "data-key": label, onchange },
    deckOptions(format, offers, value),
  );
  const make = async () => {
    const deck = await withAccount({ reason: "Decks are kept with your account." }, () =>
      saveQuickDeck(format),
    );
    if (!deck) return;
    offers.unshift({ deck, isLegal: deck.verdict.legal });
    fill(select, deckOptions(format, offers, deck.id));
    waysOut.remove();
    await onchange();
  };
  const waysOut = h(
    "div.row",
    { hidden: offers.some(({ isLegal }) => isLegal !== false) },
    button("Make a deck for me", make, { class: "small" }),
    h("a", { href: withQuery("/build", { format: format.id }) }, "Or build one"),
  );
  judge();
  return { select, element: h("div.stack.tight", field(label, select), waysOut, reasons) };
}

/**
 * @param {TableFormat} format
 * @param {DeckOffer[]} offers
 * @param {string | undefined} value
 */
function deckOptions(format, offers, value) {
  const groups = Map.groupBy(offers, ({ deck, isLegal }) => {
    if (isLegal === false) return `Not legal in ${format.name}`;
    if (deck.starter) return "Starter decks";
    if (deck.author !== username()) return "Shared decks";
    return isLegal ? "Your decks" : "Your decks for other formats";
  });
  return [...groups].map(([title, group]) =>
    h(
      "optgroup",
      { label: title },
      group.map(({ deck: { id, name } }) => h("option", { value: id, selected: id === value }, name)),
    ),
  );
}

/**
 * One copy of each of a game's first cards, changed as little as it takes to be legal.
 * @param {TableFormat} format
 */
async function saveQuickDeck({ id: format, system }) {
  const { items } = await api.get("/cards", { query: { system, limit: QUICK_DECK_CARDS } });
  const oneOfEach = items
    .filter(({ type }) => type.toLowerCase() !== "token")
    .map(({ id }) => ({ card: id, count: 1 }));
  const { cards } = await api.post("/decks/repair", { body: { format, cards: oneOfEach } });
  return api.post("/decks", { body: { name: "Quick deck", format, cards } });
}

/**
 * @param {TableFormat} format
 * @param {Deck} deck
 * @param {Schema<"Verdict">} verdict
 */
function illegalNotice(format, deck, { violations }) {
  const others = violations.length - MOST_REASONS;
  const mend =
    deck.author === username() && deck.format === format.id
      ? h("a", { href: `/decks/${deck.id}/edit` }, "Mend it in the editor")
      : h(
          "a",
          { href: withQuery("/build", { from: deck.id, format: format.id }) },
          "Mend a copy in the editor",
        );
  return notice(
    "warn",
    h("p", `“${deck.name}” is not legal in ${format.name}.`),
    h(
      "ul",
      violations.slice(0, MOST_REASONS).map(({ message }) => h("li", plainWords(message))),
      others > 0 && h("li", `And ${others} more.`),
    ),
    mend,
  );
}
