import { ownedNamed, ownedSelect } from "../collection/filter.js";
import { withQuery } from "../core/api.js";
import { getSystem, listFormats, listSets, listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { navigate, setTitle, setUrl } from "../core/router.js";
import { username } from "../core/session.js";
import { cardPicture } from "../ui/card-picture.js";
import { field, select } from "../ui/controls.js";
import { cardLine, cardUrl, costPip } from "./facts.js";
import { Finder } from "./finder.js";
import { richText } from "./rich-text.js";

/** In the address, `by.faction=coral` is the filter on that attribute. */
const BY = "by.";

/** @param {Visit} visit */
export default async function cataloguePage({ query, signal }) {
  const id = query.get("system") ?? "naval";
  const [system, systems, sets, formats] = await Promise.all([
    getSystem(id),
    listSystems(),
    listSets(id),
    listFormats(id),
  ]);
  const { q = "", type = "", set = "", legal = "", sort = "", view } = Object.fromEntries(query);
  const values = Object.fromEntries(
    [...query].filter(([key]) => key.startsWith(BY)).map(([key, value]) => [key.slice(BY.length), value]),
  );
  const owned = username() ? ownedNamed(query.get("owned")) : undefined;
  setTitle(`${system.name} cards`);

  /** @type {Finder} */
  const finder = new Finder({
    system,
    signal,
    start: { q, type, set, legal, values, sort, owned, view: view === "list" ? view : "pictures" },
    draw: (card, view) =>
      h(
        "li",
        view === "list"
          ? row(card, system)
          : h("a", { href: cardUrl(card.id) }, cardPicture(card, { set: finder.state.set })),
      ),
    onShown: ({ view, values, ...search }) => {
      const by = Object.fromEntries(Object.entries(values).map(([name, value]) => [BY + name, value]));
      setUrl(withQuery("/cards", { system: id, ...search, ...by, view: view === "list" ? view : null }));
    },
    filters: [
      filter("Set", "Any set", sets, set, (set) => finder.change({ set })),
      filter("Legal in", "Any format", formats, legal, (legal) => finder.change({ legal })),
      username() && ownedSelect(owned, (owned) => finder.change({ owned })),
    ],
  });
  await finder.settled;
  // An unlisted system is not among the others.
  const choices = systems.some((other) => other.id === id) ? systems : [system, ...systems];
  const games = select(
    choices.map(({ id, name }) => [id, name]),
    id,
    (system) => navigate(withQuery("/cards", { system })),
  );
  return h(
    "div.page",
    h(
      "header.page-head",
      h("div.stack.tight", h("h1", `${system.name} cards`), h("p.prose.muted", system.description)),
      h(
        "div.row.bottom",
        field("Game", games),
        h("a.button", { href: withQuery("/collection", { system: id }) }, "My collection"),
        h("a.button", { href: withQuery("/play", { system: id }) }, "Play this game"),
      ),
    ),
    finder.element,
  );
}

/**
 * @param {string} label
 * @param {string} any
 * @param {{ id: string, name: string }[]} choices
 * @param {string} value
 * @param {(value: string) => void} onChange
 */
function filter(label, any, choices, value, onChange) {
  const all = [{ id: "", name: any }, ...choices];
  if (!all.some(({ id }) => id === value)) all.push({ id: value, name: value });
  return (
    all.length > 1 &&
    select(
      all.map(({ id, name }) => [id, name]),
      value,
      onChange,
      { "aria-label": label },
    )
  );
}

/**
 * @param {Card} card
 * @param {System} system
 */
function row(card, system) {
  const name = h("a", { href: cardUrl(card.id) }, h("b", card.name));
  return [
    costPip(card, system),
    h("div.grow", name, " ", h("small", cardLine(card, system)), h("p", richText(card.text, system))),
  ];
}
