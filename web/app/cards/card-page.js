import { api, getAll, withQuery } from "../core/api.js";
import { getSystem, listFormats, listSets, systemOf } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { setTitle } from "../core/router.js";
import { caption, day } from "../core/text.js";
import { deckTiles } from "../decks/tiles.js";
import { cardPicture } from "../ui/card-picture.js";
import { icon } from "../ui/icons.js";
import { deferred, notice } from "../ui/states.js";
import { attributeText, cardFacts } from "./facts.js";

/** @param {Visit} visit */
export default async function cardPage({ params: { id = "" }, signal }) {
  const card = await api.get("/cards/{id}", { path: { id }, signal });
  const game = systemOf(id);
  const [system, formats, sets] = await Promise.all([getSystem(game), listFormats(game), listSets(game)]);
  setTitle(card.name);

  /** @param {object} search */
  const catalogue = (search) => withQuery("/cards", { system: game, ...search });
  const official = formats.filter((format) => !format.id.includes("~"));
  const legality = official.map(({ id, name }) => {
    const isLegal = card.legal_in.includes(id);
    return h(
      "li.badge",
      { class: isLegal && "good" },
      icon(isLegal ? "check" : "close"),
      `${name}: ${isLegal ? "legal" : "not legal"}`,
    );
  });
  const printings = card.printings.map(({ set, number }) =>
    h(
      "li",
      h("a", { href: catalogue({ set }) }, sets.find(({ id }) => id === set)?.name ?? set),
      number && `, no. ${number}`,
    ),
  );
  const words = h(
    "div.stack",
    h(
      "header",
      h(
        "p.eyebrow",
        h("a", { href: catalogue({}) }, system.name),
        " · ",
        h("a", { href: catalogue({ type: card.type }) }, caption(card.type)),
      ),
      h("h1", card.name),
    ),
    card.withdrawn && notice("warn", "This card is withdrawn: no set holds it any longer."),
    cardFacts(card, system),
    legality.length > 0 && section("Legality", h("ul.plain.row", legality)),
    printings.length > 0 && section("Printings", h("ul.plain", printings)),
    section(
      "Revisions",
      deferred(() => revisions(id, signal)),
    ),
    formats.length > 0 &&
      h(
        "p",
        h("a.button.primary", { href: withQuery("/build", { add: id }) }, icon("plus"), "Add to my draft"),
      ),
  );
  return h(
    "div.page.card-page",
    h("div.card-spread", cardPicture(card, { eager: true, large: true }), words),
    formats.length > 0 &&
      h(
        "section.stack",
        h("h2", "Public decks with this card"),
        deferred(() => decksWith(id, signal)),
      ),
  );
}

/**
 * @param {string} title
 * @param {Child} content
 */
function section(title, content) {
  return h("section.stack.tight", { "aria-label": title }, h("h2.eyebrow", title), content);
}

/**
 * @param {string} card
 * @param {AbortSignal} signal
 */
async function decksWith(card, signal) {
  const { items, next_cursor } = await api.get("/decks", { query: { card, limit: 6 }, signal });
  if (!items.length) return h("p.muted", "No public deck uses it yet.");
  return h(
    "div.stack",
    await deckTiles(items),
    next_cursor && h("a", { href: withQuery("/decks", { card }) }, "All decks with this card"),
  );
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function revisions(id, signal) {
  const all = await getAll("/cards/{id}/revisions", { path: { id }, signal });
  const items = all.map((revision, index) => {
    const earlier = all[index + 1];
    const what = earlier ? h("ul", errata(earlier, revision)) : " · first published";
    return h("li", h("b", `Revision ${revision.revision}`), ` · ${day(revision.created_at)}`, what);
  });
  return h("ol.plain.stack.tight", items);
}

/**
 * @param {import("./facts.js").Face} earlier
 * @param {import("./facts.js").Face} later
 */
function errata(earlier, later) {
  /** @param {import("./facts.js").Face} face */
  const fields = ({ name, type, text, attributes }) =>
    new Map(Object.entries({ name, type, text, ...attributes }));
  const before = fields(earlier);
  const after = fields(later);
  return [...new Set([...after.keys(), ...before.keys()])].map((name) => {
    const [was, is] = [before, after].map((face) => attributeText(face.get(name)) || "none");
    return was !== is && h("li", `${caption(name)}: `, h("del.muted", was), " → ", h("ins", is));
  });
}
