import { showReport } from "../community/report.js";
import { cardUsage } from "../community/usage.js";
import { api, getAll, withQuery } from "../core/api.js";
import { getSystem, listFormats, listSets, systemOf } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { setTitle } from "../core/router.js";
import { caption, day } from "../core/text.js";
import { deckTiles } from "../decks/tiles.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { deferred, notice } from "../ui/states.js";
import { attributeText, printedFacts, printingOf, turnablePicture } from "./facts.js";
import { printingList, rulingList } from "./printings.js";

/** @param {Visit} visit */
export default async function cardPage({ params: { id = "" }, query, signal }) {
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
  const facts = h("div.stack");
  const printings = h("div");
  /** @type {Element} */
  let picture = h("div");
  /** @param {string | null} [set] */
  const showPrinting = (set) => {
    const shown = printingOf(card, set);
    const next = turnablePicture(card, shown?.set);
    picture.replaceWith(next);
    picture = next;
    fill(facts, printedFacts(card, system, shown?.set));
    fill(
      printings,
      printingList(card, { sets, shown, searchUrl: catalogue }, ({ set }) => showPrinting(set)),
    );
  };
  showPrinting(query.get("set"));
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
      card.formerly && h("p.muted", `Formerly ${card.formerly.join("; ")}`),
    ),
    card.withdrawn && notice("warn", "This card is withdrawn: no set holds it any longer."),
    card.spoiler && notice("info", "This card is a spoiler: it is not released yet."),
    facts,
    card.rulings && section("Rulings", rulingList(card.rulings, system)),
    legality.length > 0 && section("Legality", h("ul.plain.row", legality)),
    card.printings.length > 0 && section("Printings", printings),
    section(
      "Revisions",
      deferred(() => revisions(id, signal)),
    ),
    h(
      "p.row",
      formats.length > 0 &&
        h("a.button.primary", { href: withQuery("/build", { add: id }) }, icon("plus"), "Add to my draft"),
      button([icon("flag"), "Report"], () => showReport("card", id), { class: "quiet" }),
    ),
  );
  return h(
    "div.page.card-page",
    h("div.card-spread", picture, words),
    deferred(() => cardUsage(card, formats, signal)),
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
 * @param {Schema<"CardRevision">} earlier
 * @param {Schema<"CardRevision">} later
 */
function errata(earlier, later) {
  /** @param {import("./facts.js").Face} face */
  const entries = ({ name, type, text, attributes }) => Object.entries({ name, type, text, ...attributes });
  /** @param {Schema<"CardRevision">} revision */
  const fields = (revision) => {
    const onBack = revision.back ? entries(revision.back) : [];
    return new Map([
      ...entries(revision),
      ...onBack.map(([name, value]) => /** @type {const} */ ([`back ${name}`, value])),
    ]);
  };
  const before = fields(earlier);
  const after = fields(later);
  return [...new Set([...after.keys(), ...before.keys()])].map((name) => {
    const [was, is] = [before, after].map((face) => attributeText(face.get(name)) || "none");
    return was !== is && h("li", `${caption(name)}: `, h("del.muted", was), " → ", h("ins", is));
  });
}
