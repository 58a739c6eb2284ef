import { costAttribute } from "../cards/facts.js";
import { Finder } from "../cards/finder.js";
import { catalogueSource, fold, zoneNamedBy } from "../cards/query.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { budgetsOf, costTags } from "../decks/budgets.js";
import { plus, sizeOf, zoneOf, zonesOf } from "../decks/list.js";
import { button } from "../ui/controls.js";
import { toast } from "../ui/toast.js";
import { leaderStep } from "./leader.js";
import { offer, updateOffer } from "./offer.js";

/** @import { Draft } from "./draft.js" */

/** "3x sloop" stands for three copies. */
const QUANTITY = /^\s*(\d{1,3})\s*[x×]\s+/i;

/**
 * Finds cards, and adds and removes them by click or without leaving the search box.
 * @param {Draft} draft
 * @param {System} system
 * @param {Schema<"DeckStats"> | undefined} stats
 * @param {AbortSignal} signal
 */
export function searchPane(draft, system, stats, signal) {
  let selected = -1;
  /** @type {Record<string, Record<string, number>>} What each card would cost, by budget. */
  let costs = {};
  const announcer = h("span.visually-hidden", { role: "status" });
  const onlyCandidates = h("input", { type: "checkbox", checked: true });
  const onlyOwned = h("input", { type: "checkbox" });
  const ownedChoice = h(
    "label.choice",
    { title: "Only cards of your collection", hidden: true },
    onlyOwned,
    "Owned",
  );
  const leader = leaderStep(stats?.anchors ?? [], () => finder.change({ within: leader.query() }));
  const copiesOf = (/** @type {Card} */ card) =>
    sizeOf(draft.content.cards.filter((entry) => entry.card === card.id));
  const queryOf = (/** @type {string} */ text) => text.replace(QUANTITY, "");
  /** A search for a zone's cards adds them to that zone. */
  const zoneOfSearch = (/** @type {string} */ q) => leader.zone() ?? zoneNamedBy(q, system);

  /** @param {string} q */
  function sourceFor(q) {
    if (!onlyCandidates.checked) return catalogueSource(system.id);
    const { format, cards } = draft.content;
    const deck = { format, cards, zone: zoneOfSearch(q), costs: true, types: true };
    /** @type {import("../cards/query.js").Source} */
    const candidates = async (query, signal) => {
      const page = await api.post("/decks/candidates", { body: { ...deck, ...query }, signal });
      for (const { id } of page.items) costs[id] = page.costs?.[id] ?? {};
      finder.offerTypes(page.types);
      return page;
    };
    return candidates;
  }

  /**
   * @param {Card} card
   * @param {number} count Negative to remove.
   * @param {string} typed The search that found it.
   */
  function adjust(card, count, typed) {
    const { cards } = draft.content;
    const zones = zonesOf(card, system);
    const zone = zones.find((zone) => zone === zoneOfSearch(typed)) ?? zones[0];
    const held = cards.filter((entry) => entry.card === card.id);
    const there = held.find((entry) => zoneOf(entry, card, system) === zone);
    const newEntry = { card: card.id, zone: zone === zones[0] ? undefined : zone };
    const place = there ?? (count < 0 ? held[0] : null) ?? newEntry;
    draft.edit({ cards: plus(cards, [{ ...place, count }]) });
    announcer.textContent = `${card.name}: ${copiesOf(card)} in the deck`;
    if (count < 0 || !leader.query()) return;
    leader.choose(card);
    if (finder.input.value === typed) finder.change({ q: "", type: "" });
  }

  /**
   * @param {Element} item
   * @param {Card} card
   */
  const update = (item, card) =>
    updateOffer(item, copiesOf(card), costTags(budgetsOf(stats, system), costs[card.id] ?? {}));
  const updateAll = () =>
    finder.cards.forEach((card, index) => update(/** @type {Element} */ (finder.list.children[index]), card));

  /**
   * @param {Card} card
   * @param {"pictures" | "list"} view
   */
  function draw(card, view) {
    const item = offer(card, system, view, (count) => adjust(card, count, finder.input.value));
    update(item, card);
    return item;
  }

  /** @param {number} index */
  function choose(index) {
    finder.list.children[selected]?.classList.remove("selected");
    selected = index;
    finder.list.children[selected]?.classList.add("selected");
    announcer.textContent = finder.cards[selected]?.name ?? "";
  }

  /** @type {Promise<unknown>} Entries are queued, since each may change the candidates for the next. */
  let entering = Promise.resolve();

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) {
      choose(Math.max(0, Math.min(selected + step, finder.cards.length - 1)));
      finder.list.children[selected]?.scrollIntoView({ block: "nearest" });
      return;
    }
    const typed = finder.input.value;
    finder.input.select();
    const shown = finder.isCurrent ? { card: finder.cards[selected], total: finder.total } : null;
    const run = () => enter(typed, event.shiftKey ? -1 : 1, shown);
    entering = entering.then(run, run);
  }

  /**
   * @param {string} typed
   * @param {number} sign
   * @param {{ card: Card | undefined, total: number } | null} shown
   */
  async function enter(typed, sign, shown) {
    const q = queryOf(typed);
    // A quick typist presses Enter, and goes on to the next name, before the results are in.
    const search = async () => {
      const { items, total } = await finder.find(q, signal);
      return { card: items[indexOfNamed(q, items, total)], total };
    };
    const { card, total } = shown ?? (await search());
    const among = onlyCandidates.checked ? " that this deck can take" : "";
    if (card) adjust(card, sign * Number(QUANTITY.exec(typed)?.[1] ?? 1), typed);
    else if (!total) toast(`No card${among} matches “${q}”.`, { tone: "bad" });
    else if (q) toast(`“${q}” names no single card. Choose one with the arrow keys.`, { tone: "bad" });
  }

  function widen() {
    if (leader.query()) return button("Search all types of card", leader.skip);
    if (onlyOwned.checked) return button("Include cards that you do not own", () => onlyOwned.click());
    return (
      onlyCandidates.checked &&
      button("Include cards that the deck cannot take", () => onlyCandidates.click())
    );
  }

  /** @type {Finder} */
  const finder = new Finder({
    system,
    signal,
    draw,
    queryOf,
    sourceFor,
    widen,
    start: { within: leader.query(), sort: costAttribute(system) ?? "" },
    onShown: ({ q }) => choose(indexOfNamed(queryOf(q), finder.cards, finder.total)),
    filters: [
      h("label.choice", { title: "Only cards that this deck can take" }, onlyCandidates, "Legal only"),
      ownedChoice,
    ],
  });
  finder.input.addEventListener("keydown", onKey);
  onlyCandidates.addEventListener("change", () => {
    costs = {};
    finder.offerTypes(undefined);
    finder.change({});
  });
  onlyOwned.addEventListener("change", () => finder.change({ owned: onlyOwned.checked || undefined }));
  draft.addEventListener("change", updateAll);
  const keys = h(
    "p.key-hints",
    h("span", h("kbd", "↑"), h("kbd", "↓"), " choose"),
    h("span", h("kbd", "Enter"), " add"),
    h("span", h("kbd", "Shift"), h("kbd", "Enter"), " remove"),
    h("span", h("kbd", "3x name"), " three at once"),
    h("span", h("kbd", "/"), " search"),
  );
  return {
    element: h(
      "section.pane.search-pane",
      { "aria-label": "Card search" },
      leader.element,
      finder.element,
      keys,
      announcer,
    ),
    finder,
    ownedFilter: {
      control: onlyOwned,
      isOn: () => onlyOwned.checked,
      /** @param {boolean} hasCollection */
      offer(hasCollection) {
        if (!hasCollection && onlyOwned.checked) onlyOwned.click();
        ownedChoice.hidden = !hasCollection;
      },
    },
    /** @param {Schema<"DeckStats">} latest Those of the list as it is now. */
    async show(latest) {
      stats = latest;
      leader.show(stats.anchors);
      if (onlyCandidates.checked) await finder.refresh();
      updateAll();
    },
  };
}

/**
 * The index of the card that Enter adds: an exact match of either face's name, or else the only card with a name
 * that the typed words are prefixes of. Otherwise -1.
 * @param {string} q
 * @param {Card[]} cards The first page of those found.
 * @param {number} total
 */
function indexOfNamed(q, cards, total) {
  const wordsOf = (/** @type {string} */ text) =>
    fold(text)
      .replaceAll("'", "")
      .split(/[\s",.:;!?()/-]+/)
      .filter(Boolean);
  const namesOf = (/** @type {Card} */ card) => (card.back ? [card.name, card.back.name] : [card.name]);
  const exact = cards.findIndex((card) => namesOf(card).some((name) => fold(name) === fold(q)));
  if (exact >= 0 || !wordsOf(q).length || total > cards.length) return exact;
  const isTyped = (/** @type {string} */ name) =>
    wordsOf(q).every((typed) => wordsOf(name).some((word) => word.startsWith(typed)));
  const fits = cards.flatMap((card, index) => (namesOf(card).some(isTyped) ? index : []));
  return fits.length === 1 ? (fits[0] ?? -1) : -1;
}
