// The sets and cards that the user owns.

import { cardLine, costPip, showCard } from "../cards/facts.js";
import { Finder } from "../cards/finder.js";
import { api, withQuery } from "../core/api.js";
import { getSystem, listSets, listSystems } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { navigate, reload, setTitle } from "../core/router.js";
import { username } from "../core/session.js";
import { plural } from "../core/text.js";
import { cardPicture } from "../ui/card-picture.js";
import { button, field, iconButton, select } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/records.js";
import { signInWall } from "../ui/sign-in.js";
import { ownedSelect } from "./filter.js";
import { showImport } from "./import.js";

const MOST_COPIES = 9999;

/** @param {Visit} visit */
export default async function collectionPage({ query, signal }) {
  setTitle("My collection");
  if (!username())
    return signInWall("Your collection is kept with your account, and nobody else sees it.", signal);
  const id = query.get("system") ?? "naval";
  const path = { system: id };
  const read = () => api.get("/me/collections/{system}", { path, signal });
  const [system, systems, sets, stored] = await Promise.all([
    getSystem(id),
    listSystems(),
    listSets(id),
    read(),
  ]);
  let collection = stored;
  const summary = h("p.muted", { role: "status" });
  const setList = h("div.set-choices");
  /** @type {Promise<unknown>} Changes are sent one at a time, so that they arrive in order. */
  let saving = Promise.resolve();

  /**
   * Shows a change at once. If it is refused, the page goes back to what is stored.
   * @param {{ sets?: string[], cards?: Record<string, number | null> }} body
   */
  function change(body) {
    const counts = Object.entries({ ...collection.cards, ...body.cards });
    const cards = Object.fromEntries(
      counts.flatMap(([card, count]) => (count === null ? [] : [[card, count]])),
    );
    collection = { ...collection, sets: body.sets ?? collection.sets, cards };
    show();
    const send = () =>
      api.patch("/me/collections/{system}", { path, body }).catch(async (error) => {
        await refresh().catch(() => {});
        throw error;
      });
    return (saving = saving.then(send, send));
  }

  async function refresh() {
    collection = await read();
    show();
    await finder.refresh();
  }

  /** @param {Card} card */
  const isInOwnedSet = (card) => card.printings.some(({ set }) => collection.sets.includes(set));

  /**
   * @param {Element} item
   * @param {Card} card
   */
  function showCount(item, card) {
    const count = collection.cards[card.id];
    const input = item.querySelector("input");
    if (!input) return;
    input.value = String(count ?? "");
    input.placeholder = isInOwnedSet(card) ? "Set" : "0";
    item.classList.toggle("lacking", count === undefined ? !isInOwnedSet(card) : count === 0);
  }

  /**
   * @param {Card} card
   * @param {"pictures" | "list"} view
   */
  function draw(card, view) {
    /** @param {number | null} count Null to go by the sets. */
    const set = (count) => {
      const kept = count === null ? null : Math.max(0, Math.min(Math.round(count), MOST_COPIES));
      return change({ cards: { [card.id]: kept === 0 && !isInOwnedSet(card) ? null : kept } });
    };
    /**
     * @param {"plus" | "minus"} name
     * @param {string} label
     * @param {number} step
     */
    const stepper = (name, label, step) =>
      // The button does not wait for the answer, so that quick presses all count.
      iconButton(name, `${label} ${card.name}`, () => void set((collection.cards[card.id] ?? 0) + step), {
        class: "quiet small square",
        "data-repeats": true,
      });
    const input = h("input", {
      type: "number",
      min: 0,
      max: MOST_COPIES,
      "aria-label": `Copies of ${card.name}`,
    });
    input.addEventListener("change", () => set(input.value === "" ? null : input.valueAsNumber));
    const look = { type: "button", onclick: () => showCard(card, system) };
    const item = h(
      "li",
      view === "list"
        ? [
            costPip(card, system),
            h("div.grow", h("button.link", look, card.name), " ", h("small", cardLine(card, system))),
          ]
        : h("button.bare", look, cardPicture(card)),
      h("div.counter", stepper("minus", "One less", -1), input, stepper("plus", "One more", 1)),
    );
    showCount(item, card);
    return item;
  }

  /** @param {string[]} owned */
  const ownSets = async (owned) => {
    await change({ sets: owned });
    await finder.refresh();
  };

  function show() {
    const counts = Object.values(collection.cards).filter((count) => count > 0);
    const copies = counts.reduce((sum, count) => sum + count, 0);
    fill(
      summary,
      `${plural(collection.sets.length, "whole set")}, and ${plural(copies, "copy", "copies")} of ${plural(counts.length, "card")}. Nobody else sees it.`,
    );
    const choices = sets.map(({ id, name }) => {
      const others = collection.sets.filter((other) => other !== id);
      const checked = collection.sets.includes(id);
      const onchange = () => ownSets(checked ? others : [...others, id]);
      return h("label.choice", h("input", { type: "checkbox", checked, onchange, "data-key": id }), name);
    });
    fill(setList, choices);
    finder.cards.forEach((card, index) =>
      showCount(/** @type {Element} */ (finder.list.children[index]), card),
    );
  }

  async function clear() {
    if (
      !(await confirmAction(
        "Clear this collection?",
        `Your sets and counts in ${system.name} are forgotten.`,
        "Clear it",
      ))
    )
      return;
    await saving.catch(() => {});
    // There may be none stored yet.
    await api.put("/me/collections/{system}", { path, body: { sets: [], cards: {} } });
    await api.delete("/me/collections/{system}", { path });
    await reload();
  }

  /** @type {Finder} */
  const finder = new Finder({
    system,
    signal,
    draw,
    start: {},
    filters: ownedSelect(undefined, (owned) => finder.change({ owned })),
  });
  show();
  const choices = systems.some((other) => other.id === id) ? systems : [system, ...systems];
  const games = select(
    choices.map(({ id, name }) => [id, name]),
    id,
    (system) => navigate(withQuery("/collection", { system })),
  );
  const ownAll = () => ownSets([...new Set([...collection.sets, ...sets.map(({ id }) => id)])]);
  return h(
    "div.page.collection",
    h(
      "header.page-head",
      h("div.stack.tight", h("h1", "My collection"), summary),
      h(
        "div.row.bottom",
        field("Game", games),
        button([icon("upload"), "Import a list"], () => showImport(system, refresh)),
      ),
    ),
    panel(
      "Sets",
      h(
        "div.row",
        sets.length > 1 && button("I own them all", ownAll, { class: "small" }),
        button("Clear the collection", clear, { class: "small quiet" }),
      ),
      setList,
      h("small", "A set gives you all the copies that a deck needs, unless you count a card below."),
    ),
    finder.element,
  );
}
