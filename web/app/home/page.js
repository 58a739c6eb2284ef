import { cardUrl } from "../cards/facts.js";
import { api, withQuery } from "../core/api.js";
import { listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { deckTiles } from "../decks/tiles.js";
import { unsavedDrafts } from "../editor/stored.js";
import { cardPicture } from "../ui/card-picture.js";
import { icon } from "../ui/icons.js";
import { deferred } from "../ui/states.js";

const SHOWN_CARDS = [
  { id: "naval.martello-tower", name: "Martello Tower" },
  { id: "naval.turret-ship", name: "Turret Ship" },
  { id: "naval.sovereign-of-the-tides", name: "Sovereign of the Tides" },
];
const MOST_SYSTEMS = 8;

/** @param {Visit} visit */
export default function homePage({ signal }) {
  const pitch = h(
    "div.stack",
    h("h1", "Build a fleet. Take it to sea."),
    h(
      "p",
      "Search every card, build a deck with the rules checked as you go, and play it against a friend or a bot.",
    ),
    h(
      "div.row",
      h("a.button.primary", { href: "/play?quick=naval" }, icon("play"), "Play a bot now"),
      h(
        "a.button",
        { href: "/build" },
        unsavedDrafts().some(({ saved }) => !saved) ? "Continue your draft" : "Build a deck",
      ),
    ),
  );
  const fan = h(
    "div.fan",
    SHOWN_CARDS.map((card) => h("a", { href: cardUrl(card.id) }, cardPicture(card, { eager: true }))),
  );
  const decks = async () => deckTiles((await api.get("/decks", { query: { limit: 8 }, signal })).items);
  return [
    h("section.hero", h("div", pitch, fan)),
    h(
      "div.page.front",
      section("Games", h("a", { href: "/designer" }, "Publish your own"), deferred(games)),
      section("Latest decks", h("a", { href: "/decks" }, "All decks"), deferred(decks)),
      h(
        "footer.muted",
        "Everything here goes through a public API. ",
        h("a", { href: "/docs" }, "Read its docs"),
        " to build a tool of your own.",
      ),
    ),
  ];
}

/**
 * @param {string} title
 * @param {Child} link
 * @param {Child} content
 */
function section(title, link, content) {
  return h("section.stack", h("header.row.spread", h("h2", title), link), content);
}

async function games() {
  const weight = (/** @type {System} */ { id, play }) => Number(id === "naval") + Number(play !== null);
  const systems = (await listSystems()).toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_SYSTEMS);
  const tile = (/** @type {System} */ { id, name, description, play }) =>
    h(
      "li.panel",
      h("h3", name),
      h("p.muted", description),
      h(
        "div.row",
        h(
          "a.button.small",
          { href: withQuery("/cards", { system: id }), "aria-label": `${name} cards` },
          "Cards",
        ),
        play &&
          h(
            "a.button.small",
            { href: withQuery("/play", { quick: id }), "aria-label": `Play ${name}` },
            "Play",
          ),
      ),
    );
  return h("ul.plain.games", systems.map(tile));
}
