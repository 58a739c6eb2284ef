import { cardLine, costAttribute, costPip, showCard } from "../cards/facts.js";
import { Finder } from "../cards/finder.js";
import { fold, searchCards } from "../cards/query.js";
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
    const [look, less] = [
      iconButton("search", `Look at ${card.name}`, () => showCard(card, system), small),
      iconButton("minus", `Remove ${card.name}`, () => adjust(card, -1), {
        ...small,
        class: "quiet small square less",
        "data-repeats": true,
      }),
    ];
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
    const card = finder.isCurrent ? finder.cards[selected] : await findAhead(queryOf(typed));
    if (card) adjust(card, Number(QUANTITY.exec(typed)?.[1] ?? 1) * (event.shiftKey ? -1 : 1));
  }

  /**
   * A quick typist presses Enter, and goes on to the next name, before the results are in.
   * @param {string} q
   */
  async function findAhead(q) {
    const { items } = await searchCards(system.id, { ...finder.state, q }, signal);
    if (!items.length) toast(`No card matches “${q}”.`, { tone: "bad" });
    return items[likeliest(items, q)];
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
    onShown: ({ q }) => choose(likeliest(finder.cards, queryOf(q))),
    filters: h("label.choice", onlyLegal, "Legal only"),
  });
  finder.input.addEventListener("keydown", onKey);
  onlyLegal.addEventListener("change", () => finder.change({ legal: legal() }));
  draft.addEventListener("change", () => {
    if (finder.state.legal !== legal()) finder.change({ legal: legal() });
    finder.cards.forEach((card, index) =>
      showCopies(/** @type {Element} */ (finder.list.children[index]), card),
    );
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
 * The place of the card whose name fits a query best, which Enter takes; -1 if nothing has been typed.
 * @param {Card[]} cards
 * @param {string} q
 */
function likeliest(cards, q) {
  const [text, names] = [fold(q), cards.map(({ name }) => fold(name))];
  const fits = [
    names.indexOf(text),
    names.findIndex((name) => name.startsWith(text)),
    names.findIndex((name) => name.includes(text)),
  ];
  return text ? (fits.find((index) => index >= 0) ?? 0) : -1;
}
