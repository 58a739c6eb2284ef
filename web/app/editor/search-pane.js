import { cardLine, costAttribute, costPip, showCard } from "../cards/facts.js";
import { Finder } from "../cards/finder.js";
import { fold, searchCards } from "../cards/query.js";
import { getFormat } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { plus, sizeOf, zoneOf, zonesOf } from "../decks/list.js";
import { cardPicture } from "../ui/card-picture.js";
import { iconButton } from "../ui/controls.js";
import { toast } from "../ui/toast.js";

/** @import { Draft } from "./draft.js" */

/** "3x sloop" stands for three copies. */
const QUANTITY = /^\s*(\d{1,3})\s*[x×]\s+/i;

/**
 * Finds cards, and adds and removes them by click or without leaving the search box.
 * @param {Draft} draft
 * @param {System} system
 * @param {AbortSignal} signal
 */
export function searchPane(draft, system, signal) {
  let selected = -1;
  const announcer = h("span.visually-hidden", { role: "status" });
  const copiesOf = (/** @type {Card} */ card) =>
    sizeOf(draft.content.cards.filter((entry) => entry.card === card.id));
  const queryOf = (/** @type {string} */ text) => text.replace(QUANTITY, "");

  /**
   * @param {Card} card
   * @param {number} count Negative to remove.
   */
  function adjust(card, count) {
    const { cards } = draft.content;
    const held = cards.filter((entry) => entry.card === card.id);
    const usual = held.find((entry) => zoneOf(entry, card, system) === zonesOf(card, system)[0]);
    const place = usual ?? (count < 0 ? held[0] : null) ?? { card: card.id };
    draft.edit({ cards: plus(cards, [{ ...place, count }]) });
    announcer.textContent = `${card.name}: ${copiesOf(card)} in the deck`;
  }

  /**
   * @param {Card} card
   * @param {string} view
   */
  function draw(card, view) {
    const small = { class: "quiet small square", tabindex: -1 };
    const look = iconButton("search", `Look at ${card.name}`, () => showCard(card, system), small);
    const less = iconButton("minus", `Remove ${card.name}`, () => adjust(card, -1), {
      ...small,
      class: "quiet small square less",
      "data-repeats": true,
    });
    const face =
      view === "list"
        ? [
            costPip(card, system),
            h(
              "span.grow",
              h("b", card.name),
              " ",
              h("small", cardLine(card, system)),
              h("span.text", card.text),
            ),
          ]
        : cardPicture(card);
    /** @param {KeyboardEvent} event */
    const onkeydown = ({ key }) => {
      if (key === "+" || key === "=") adjust(card, 1);
      if (key === "-") adjust(card, -1);
      if (key === "i") showCard(card, system);
    };
    const add = h(
      "button.bare",
      {
        type: "button",
        "aria-label": `Add ${card.name}`,
        "data-repeats": true,
        onclick: () => adjust(card, 1),
        onkeydown,
      },
      face,
    );
    const item = h(
      "li.offer",
      { class: view === "pictures" && "stacked" },
      add,
      h("b.copies"),
      h("div.offer-tools", less, look),
    );
    showCopies(item, card);
    return item;
  }

  /**
   * @param {Element} item
   * @param {Card} card
   */
  function showCopies(item, card) {
    const copies = copiesOf(card);
    item.classList.toggle("held", copies > 0);
    item.querySelector(".copies")?.replaceChildren(copies ? `×${copies}` : "");
  }

  /** @param {number} index */
  function choose(index) {
    finder.list.children[selected]?.classList.remove("selected");
    selected = index;
    finder.list.children[selected]?.classList.add("selected");
    announcer.textContent = finder.cards[selected]?.name ?? "";
  }

  /** @param {KeyboardEvent} event */
  async function onKey(event) {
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
    const q = queryOf(typed);
    // A quick typist presses Enter, and goes on to the next name, before the results are in.
    const found = finder.isCurrent ? null : await searchCards(system.id, { ...finder.state, q }, signal);
    const card = found ? found.items[namedBy(q, found.items, found.total)] : finder.cards[selected];
    if (card) adjust(card, Number(QUANTITY.exec(typed)?.[1] ?? 1) * (event.shiftKey ? -1 : 1));
    else if (!(found?.total ?? finder.total)) toast(`No card matches “${q}”.`, { tone: "bad" });
    else if (q) toast(`“${q}” names no single card. Choose one with the arrow keys.`, { tone: "bad" });
  }

  const onlyLegal = h("input", { type: "checkbox", checked: true });
  const legal = () => (onlyLegal.checked ? draft.content.format : "");
  /** @type {Finder} */
  const finder = new Finder({
    system,
    signal,
    draw,
    queryOf,
    start: { legal: legal(), sort: costAttribute(system) ?? "" },
    onShown: ({ q }) => choose(namedBy(queryOf(q), finder.cards, finder.total)),
    filters: h("label.choice", onlyLegal, "Legal only"),
  });
  finder.input.addEventListener("keydown", onKey);
  onlyLegal.addEventListener("change", () => finder.change({ legal: legal() }));
  draft.addEventListener("change", async () => {
    finder.cards.forEach((card, index) =>
      showCopies(/** @type {Element} */ (finder.list.children[index]), card),
    );
    if (finder.state.legal === legal()) return;
    if ((await getFormat(draft.content.format)).system === system.id) finder.change({ legal: legal() });
  });
  const keys = h(
    "p.key-hints",
    h("span", h("kbd", "↑"), h("kbd", "↓"), " choose"),
    h("span", h("kbd", "Enter"), " add"),
    h("span", h("kbd", "Shift"), h("kbd", "Enter"), " remove"),
    h("span", h("kbd", "3x name"), " three at once"),
    h("span", h("kbd", "/"), " search"),
  );
  return {
    element: h("section.pane.search-pane", { "aria-label": "Card search" }, finder.element, keys, announcer),
    finder,
  };
}

/**
 * The place of the card that Enter takes: the one with that very name, or the only one whose name has words that begin
 * so. Otherwise -1, since any choice would be a guess.
 * @param {string} q
 * @param {Card[]} cards The first page of those found.
 * @param {number} total
 */
function namedBy(q, cards, total) {
  const wordsOf = (/** @type {string} */ text) =>
    fold(text)
      .split(/[\s-]+/)
      .filter(Boolean);
  const exact = cards.findIndex(({ name }) => fold(name) === fold(q));
  if (exact >= 0 || !q.trim() || total > cards.length) return exact;
  const fits = cards.flatMap(({ name }, index) =>
    wordsOf(q).every((typed) => wordsOf(name).some((word) => word.startsWith(typed))) ? index : [],
  );
  return fits.length === 1 ? (fits[0] ?? -1) : -1;
}
