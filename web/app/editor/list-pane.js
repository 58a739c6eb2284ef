import { fill, h } from "../core/dom.js";
import { caption } from "../core/text.js";
import { budgetMeters, budgetsOf, shareTags } from "../decks/budgets.js";
import { countAt, keyOf, plus, withCount, zoneOf, zonesOf } from "../decks/list.js";
import { cardsAtFault } from "../decks/verdict.js";
import { arrange, gauge, lineLabel, nameOf, toneOf, typeGroups, zoneOrder } from "../decks/zones.js";
import { button, iconButton, select } from "../ui/controls.js";
import { emptyState } from "../ui/states.js";

/** @import { Line } from "../decks/zones.js" */
/** @import { Draft } from "./draft.js" */

/**
 * What is known of the list. The verdict and the stats may lag a moment behind it.
 * @typedef {{ cards: Map<string, Card>, verdict?: Schema<"Verdict">, stats?: Schema<"DeckStats"> }} Analysis
 */

/**
 * The deck's zones, line by line. Lines that have not changed keep their elements, so that neither the focus nor a
 * click in progress is lost when a verdict comes in.
 * @param {Draft} draft
 * @param {System} system
 * @param {(zone: string) => void} findCardsFor
 */
export function listPane(draft, system, findCardsFor) {
  const totals = h("div.totals");
  // A sticky footer with every zone's count.
  const overview = h("div.overview", { hidden: system.zones.length < 2 });
  const zones = system.zones.map((zone) => {
    const head = h("div");
    const body = h("div");
    const section = h("section", { "aria-label": caption(zone) }, head, body);
    const tab = h("button.badge", { type: "button", onclick: () => section.scrollIntoView() });
    overview.append(tab);
    return { zone, head, body, section, tab, drawn: "" };
  });
  const sections = h("div.zones");
  const starters = h("a", { href: "/decks?shelf=starter" }, "start from a starter deck");
  const placeholder = emptyState("No cards yet", [
    "Click a card to add it, or paste or drop a list.",
    // Only the built-in games have starter decks.
    system.owner === null && [" You can also ", starters, "."],
  ]);
  const element = h(
    "section.pane.list-pane",
    { "aria-label": "Deck list", tabindex: -1 },
    totals,
    sections,
    placeholder,
    overview,
  );

  /**
   * @param {Line} line
   * @param {number} count
   */
  function setCount(line, count) {
    const names = [...element.querySelectorAll(".line-name")];
    const index = names.findIndex((name) => name.parentElement?.contains(document.activeElement));
    draft.edit({ cards: withCount(draft.content.cards, line, count) });
    if (count > 0 || index < 0) return;
    focusLine(Math.min(index, names.length - 2));
  }

  /** @param {number} index */
  function focusLine(index) {
    const name = element.querySelectorAll(".line-name")[index];
    (name instanceof HTMLElement ? name : element).focus();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Line} line
   */
  function onKey(event, line) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement) return;
    const held = countAt(draft.content.cards, line);
    const count = /^\d$/.test(key)
      ? Number(key)
      : { "+": held + 1, "=": held + 1, "-": held - 1, Delete: 0, Backspace: 0 }[key];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (count === undefined && !step) return;
    event.preventDefault();
    const lines = [...element.querySelectorAll(".line")];
    const index = lines.findIndex((other) => other === event.currentTarget);
    if (count !== undefined) setCount(line, count);
    else if (step) focusLine(Math.max(0, Math.min(index + step, lines.length - 1)));
  }

  /** @param {Line} line */
  function zoneControl(line) {
    const allowed = zonesOf(line.face, system);
    if (allowed.length < 2) return null;
    /** @param {string} zone */
    const moveOne = (zone) => {
      const to = { ...line, zone: zone === allowed[0] ? undefined : zone, count: 1 };
      draft.edit({ cards: plus(draft.content.cards, [{ ...line, count: -1 }, to]) });
    };
    const others = allowed.filter((zone) => zone !== zoneOf(line, line.face, system));
    const props = { "aria-label": `Move one ${nameOf(line)} to`, "data-key": `move ${keyOf(line)}` };
    return select(
      [["", "Move"], ...others.map((zone) => /** @type {[string, string]} */ ([zone, caption(zone)]))],
      "",
      moveOne,
      props,
    );
  }

  /** @param {Line} line */
  function printingControl(line) {
    const printings = line.face?.printings ?? [];
    if (printings.length < 2 && !line.printing) return null;
    /** @type {Map<string, string>} */
    const options = new Map([["", "Any set"]]);
    for (const { set, number } of printings)
      options.set(set, [set.toUpperCase(), number].filter(Boolean).join(" "));
    // A deck keeps a printing that its set has since lost.
    if (line.printing && !options.has(line.printing))
      options.set(line.printing, `${line.printing.toUpperCase()} (gone)`);
    /** @param {string} printing */
    const choose = (printing) => {
      const count = countAt(draft.content.cards, line);
      const to = { ...line, printing: printing || undefined, count };
      draft.edit({ cards: plus(draft.content.cards, [{ ...line, count: -count }, to]) });
    };
    const key = `printing ${keyOf({ ...line, printing: undefined })}`;
    return h(
      "div.printing",
      select([...options], line.printing, choose, {
        "aria-label": `Printing of ${nameOf(line)}`,
        "data-key": key,
      }),
    );
  }

  /** @param {Line} line */
  function draw(line) {
    /**
     * @param {"plus" | "minus"} name
     * @param {string} label
     * @param {number} step
     */
    const stepper = (name, label, step) =>
      iconButton(
        name,
        `${label} ${nameOf(line)}`,
        () => setCount(line, countAt(draft.content.cards, line) + step),
        {
          class: "quiet small square",
          "data-key": `${name} ${keyOf(line)}`,
          "data-repeats": true,
        },
      );
    return h(
      "li.line",
      { "data-card": line.card, onkeydown: (event) => onKey(event, line) },
      lineLabel(line, system, { "data-key": keyOf(line) }),
      h("span.costs"),
      zoneControl(line),
      h(
        "span.stepper",
        stepper("minus", "One less", -1),
        h("b.count", line.count),
        stepper("plus", "One more", 1),
      ),
      printingControl(line),
    );
  }

  /** @param {Analysis} analysis */
  function show({ cards, verdict, stats }) {
    placeholder.hidden = draft.content.cards.length > 0;
    const budgets = budgetsOf(stats, system);
    fill(totals, budgetMeters(budgets));
    const order = zoneOrder(system, stats).flatMap((name) => zones.find(({ zone }) => zone === name) ?? []);
    if (order.some(({ section }, index) => section !== sections.children[index])) {
      sections.replaceChildren(...order.map(({ section }) => section));
      overview.replaceChildren(...order.map(({ tab }) => tab));
    }
    arrange(draft.content.cards, cards, system).forEach(({ zone, count, groups }, index) => {
      const place = zones[index];
      const limits = stats?.zones[index];
      if (!place) return;
      place.section.hidden = place.tab.hidden = count === 0 && (limits ? limits.max === 0 : index > 0);
      place.tab.className = `badge ${toneOf(count, limits ?? {}) || ""}`;
      fill(place.tab, `${caption(zone)} ${count}`);
      fill(place.head, gauge(caption(zone), count, limits));
      const signature = JSON.stringify(
        groups.map(({ lines }) => lines.map((line) => [keyOf(line), line.count, nameOf(line)])),
      );
      if (signature === place.drawn) return;
      place.drawn = signature;
      const find = button(`Find cards for ${caption(zone)}`, () => findCardsFor(zone), { class: "link" });
      fill(place.body, count ? typeGroups(groups, draw) : h("p.empty-zone", find));
    });
    const faults = cardsAtFault(verdict);
    const priced = new Set();
    for (const line of element.querySelectorAll("li")) {
      const fault = faults.get(line.dataset.card ?? "");
      line.classList.toggle("at-fault", Boolean(fault));
      line.title = fault ?? "";
      const costs = line.querySelector(".costs");
      // A card that is in two zones has one share, which stands on its first line.
      const isFirst = !priced.has(line.dataset.card);
      if (costs) fill(costs, isFirst && shareTags(budgets, line.dataset.card ?? ""));
      priced.add(line.dataset.card);
    }
  }

  return { element, show };
}
