import { api, withQuery } from "../core/api.js";
import { lookUpCards } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { setTitle, setUrl } from "../core/router.js";
import { username } from "../core/session.js";
import { button, segments } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { pager } from "../ui/pager.js";
import { signInWall } from "../ui/sign-in.js";
import { emptyState, errorState, loadingState } from "../ui/states.js";
import { formatSelect } from "./format-select.js";
import { deckTiles, tilesOf } from "./tiles.js";
import { unsavedList } from "./unsaved.js";

const PAGE_SIZE = 24;
const TYPING_PAUSE_MS = 200;
/** @type {[string, string][]} */
const SCOPES = [
  ["public", "Public"],
  ["starter", "Starters"],
  ["mine", "My decks"],
];

/** @param {Visit} visit */
export default async function browsePage({ query, signal }) {
  const {
    shelf = "public",
    q = "",
    format = "",
    card = "",
    author = "",
    tag = "",
  } = Object.fromEntries(query);
  const state = { shelf, q, format, card, author, tag };
  const [formats, cards] = await Promise.all([
    formatSelect(format, "Any format"),
    lookUpCards(card ? [card] : []),
  ]);
  const results = h("div.stack", loadingState());
  setTitle("Decks");

  /** @param {AbortSignal} signal */
  async function loadResults(signal) {
    const { shelf, ...filters } = state;
    if (shelf === "mine" && !username())
      return signInWall("Your saved decks are kept with your account.", signal);
    const search = {
      ...filters,
      limit: PAGE_SIZE,
      mine: shelf === "mine",
      starter: shelf === "starter" || undefined,
    };
    /** @param {string} [cursor] */
    const load = async (cursor) => api.get("/decks", { query: { ...search, cursor }, signal });
    const first = await load();
    if (!first.items.length) {
      const advice = Object.values(filters).some(Boolean)
        ? "Try fewer words or filters."
        : "Build one, or fork a starter deck.";
      return emptyState("No decks here", advice, h("a.button", { href: "/build" }, "Build a deck"));
    }
    const tiles = await deckTiles(first.items);
    const append = async (/** @type {Deck[]} */ decks) => tiles.append(...(await tilesOf(decks)));
    return [tiles, pager(first.next_cursor, load, append, { restoresPages: true })];
  }

  const refresh = latest(async (signal) => {
    setUrl(withQuery("/decks", state));
    const content = await loadResults(signal).catch(
      (error) => !signal.aborted && errorState(error, () => refresh()),
    );
    if (!signal.aborted) fill(results, state.shelf === "mine" && unsavedList(), content);
  }, signal);

  /**
   * @param {Partial<typeof state>} changes
   * @param {number} [pauseMs]
   */
  const change = (changes, pauseMs) => {
    Object.assign(state, changes);
    refresh(pauseMs);
  };
  const words = h("input.grow", {
    type: "search",
    value: q,
    maxlength: 200,
    placeholder: "Search by name",
    "aria-label": "Search decks",
  });
  words.addEventListener("input", () => change({ q: words.value }, TYPING_PAUSE_MS));
  formats.addEventListener("change", () => change({ format: formats.value }));
  const linked = {
    card: card && `With ${cards.get(card)?.name ?? card}`,
    author: author && `By ${author}`,
    tag: tag && `Tagged ${tag}`,
  };
  const chips = Object.entries(linked).map(([name, label]) => {
    const drop = () => {
      chip.remove();
      change({ [name]: "" });
    };
    const chip = button([h("span.truncate", label), icon("close")], drop, {
      "aria-label": `Remove the filter: ${label}`,
    });
    return label && chip;
  });
  refresh();
  return h(
    "div.page",
    h(
      "header.page-head",
      h("h1", "Decks"),
      h("a.button.primary", { href: "/build" }, icon("plus"), "Build a deck"),
    ),
    h(
      "div.row.browse-tools",
      { role: "search" },
      segments("Which decks", SCOPES, shelf, (shelf) => change({ shelf })),
      words,
      formats,
      chips,
    ),
    results,
  );
}
