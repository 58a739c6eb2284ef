import { withQuery } from "../core/api.js";
import { getFormat, listSystems, lookUpCards, systemOf } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { setTitle, setUrl } from "../core/router.js";
import { username } from "../core/session.js";
import { itemsOf } from "../core/text.js";
import { button, segments, select } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { signInWall } from "../ui/sign-in.js";
import { emptyState, errorState, loadingState } from "../ui/states.js";
import { RELATIONS, cardFilter } from "./card-filter.js";
import { FIRST_FORMAT, WHOLE_SYSTEM, formatSelect } from "./format-select.js";
import { SORTS, deckResults, sortNamed } from "./results.js";
import { unsavedList } from "./unsaved.js";

const TYPING_PAUSE_MS = 200;
/** @type {[string, string][]} */
const SCOPES = [
  ["public", "Public"],
  ["starter", "Starters"],
  ["mine", "My decks"],
  ["liked", "Liked"],
];
/** The parameters of the page's address. */
const BLANK = {
  shelf: "public",
  q: "",
  system: "",
  format: "",
  legal: "",
  card: "",
  without: "",
  leader: "",
  author: "",
  tag: "",
  sort: "",
};

/** @typedef {typeof BLANK} State */

/** @param {Visit} visit */
export default async function browsePage({ query, signal }) {
  const state = {
    ...BLANK,
    ...Object.fromEntries([...query].filter(([name]) => Object.hasOwn(BLANK, name))),
  };
  const [formats, systems] = await Promise.all([
    formatSelect(state.format || (state.system && WHOLE_SYSTEM + state.system), "Any format"),
    listSystems(),
  ]);
  const results = h("div.stack", loadingState());
  const chips = h("div.row", { hidden: true });
  const chart = h("a.button", "Most played cards");
  setTitle("Decks");

  const refresh = latest(async (signal) => {
    setUrl(withQuery("/decks", state));
    const [content] = await Promise.all([loadResults(state, signal), showFilters(signal)]).catch((error) => [
      !signal.aborted && errorState(error, () => refresh()),
    ]);
    if (!signal.aborted) fill(results, state.shelf === "mine" && unsavedList(), content);
  }, signal);

  /**
   * @param {Partial<State>} changes
   * @param {number} [pauseMs]
   */
  const change = (changes, pauseMs) => {
    Object.assign(state, changes);
    refresh(pauseMs);
  };
  const cards = cardFilter(
    systems,
    (relation, { id }) => {
      const earlier = relation === "leader" ? [] : itemsOf(state[relation]);
      change({ [relation]: [...new Set([...earlier, id])].join(",") });
    },
    signal,
  );

  /** @param {AbortSignal} signal */
  async function showFilters(signal) {
    const ids = RELATIONS.flatMap(([relation]) => itemsOf(state[relation]));
    const [named, format] = await Promise.all([
      lookUpCards(ids),
      state.format ? getFormat(state.format).catch(() => null) : null,
    ]);
    signal.throwIfAborted();
    const system = format?.system || state.system || (ids[0] ? systemOf(ids[0]) : "");
    cards.setSystem(system);
    const ofSystem = formats.querySelector(`option[value="${CSS.escape(WHOLE_SYSTEM + system)}"] + option`);
    chart.href = `/formats/${format?.id ?? ofSystem?.getAttribute("value") ?? FIRST_FORMAT}`;
    const shown = filterChips(state, named, change);
    fill(chips, shown);
    chips.hidden = shown.length === 0;
  }

  const words = h("input.grow", {
    type: "search",
    value: state.q,
    maxlength: 200,
    placeholder: "Search by name",
    "aria-label": "Search decks",
  });
  words.addEventListener("input", () => change({ q: words.value }, TYPING_PAUSE_MS));
  formats.addEventListener("change", () => {
    const { value } = formats;
    change(
      value.startsWith(WHOLE_SYSTEM) ? { system: value.slice(1), format: "" } : { system: "", format: value },
    );
  });
  const legal = h("input", { type: "checkbox", checked: state.legal === "true" });
  legal.addEventListener("change", () => change({ legal: legal.checked ? "true" : "" }));
  refresh();
  return h(
    "div.page",
    h(
      "header.page-head",
      h("h1", "Decks"),
      h("div.row", chart, h("a.button.primary", { href: "/build" }, icon("plus"), "Build a deck")),
    ),
    h(
      "div.stack.tight.browse-tools",
      { role: "search" },
      h(
        "div.row",
        segments("Which decks", SCOPES, state.shelf, (shelf) => change({ shelf })),
        words,
        formats,
        select(SORTS, state.sort, (sort) => change({ sort }), { "aria-label": "Sort" }),
      ),
      h("div.row.by-cards", cards.element, h("label.choice", legal, "Legal today")),
      chips,
    ),
    results,
  );
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function loadResults({ shelf, sort, ...filters }, signal) {
  if (shelf === "mine" && !username())
    return signInWall("Your saved decks are kept with your account.", signal);
  if (shelf === "liked" && !username()) return signInWall("Your likes are kept with your account.", signal);
  const search = {
    ...filters,
    legal: filters.legal === "true" || undefined,
    sort: sortNamed(sort),
    mine: shelf === "mine",
    liked: shelf === "liked",
    starter: shelf === "starter" || undefined,
  };
  const toStart =
    shelf === "liked" ? "Press the heart on a deck to keep it here." : "Build one, or fork a starter deck.";
  const advice = Object.values(filters).some(Boolean) ? "Try fewer words or filters." : toStart;
  return (
    (await deckResults(search, signal)) ??
    emptyState("No decks here", advice, h("a.button", { href: "/build" }, "Build a deck"))
  );
}

/**
 * A button that removes each filter that has no control of its own.
 * @param {State} state
 * @param {Map<string, Card>} cards
 * @param {(changes: Partial<State>) => void} change
 */
function filterChips(state, cards, change) {
  /**
   * @param {string} label
   * @param {Partial<State>} without
   */
  const chip = (label, without) =>
    button([h("span.truncate", label), icon("close")], () => change(without), {
      class: "small",
      "aria-label": `Remove the filter: ${label}`,
    });
  const ofCards = RELATIONS.flatMap(([relation, words]) =>
    itemsOf(state[relation]).map((id, _, all) =>
      chip(`${words} ${cards.get(id)?.name ?? id}`, {
        [relation]: all.filter((other) => other !== id).join(","),
      }),
    ),
  );
  const { author, tag } = state;
  return [
    ...ofCards,
    author && chip(`By ${author}`, { author: "" }),
    tag && chip(`Tagged ${tag}`, { tag: "" }),
  ].filter(Boolean);
}
