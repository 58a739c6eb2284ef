// A list's curve, its draw odds and a sample hand.

import { term } from "../cards/query.js";
import { api, isRefusal } from "../core/api.js";
import { plainWords } from "../core/errors.js";
import { fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { caption } from "../core/text.js";
import { barChart, chanceChart } from "../ui/charts.js";
import { button } from "../ui/controls.js";
import { errorState, loadingState, notice } from "../ui/states.js";
import { zoneOf } from "./list.js";
import { showSampleHand } from "./sample-hand.js";

const TURNS = 7;
const TYPING_PAUSE_MS = 300;
const CUSTOM = "custom";
/** A curve no wider than this shows the values that no card has, too. */
const WIDEST_UNBROKEN_CURVE = 12;

/** @typedef {{ format: string, list: Entry[], cards: Map<string, Card> }} Subject */

/**
 * @param {System} system
 * @param {AbortSignal} lifetime
 * @param {(stats: Schema<"DeckStats">, list: Entry[]) => void} onStats
 */
export function insights(system, lifetime, onStats) {
  /** @type {Subject} */
  let subject = { format: "", list: [], cards: new Map() };
  let openingHand = 0;
  const curve = h("section.stack.tight", loadingState());
  const odds = h("div");
  const target = h("select", { "aria-label": "Cards to draw" });
  const custom = h("input", {
    "aria-label": "Query for the cards to draw",
    placeholder: "text:draw",
    hidden: true,
  });
  const sample = button("Draw a sample hand", () => showSampleHand(drawPile(), openingHand));
  const drawing = h(
    "section.stack.tight",
    { hidden: true },
    h("h3", "Draw odds"),
    target,
    custom,
    odds,
    sample,
  );

  /** The entries of the zone that cards are drawn from. */
  function drawPile() {
    return subject.list.flatMap((entry) => {
      const card = subject.cards.get(entry.card);
      return card && zoneOf(entry, card, system) === system.zones[0] ? { card, count: entry.count } : [];
    });
  }

  function offerTargets() {
    const cards = drawPile()
      .map(({ card }) => card)
      .sort((a, b) => a.name.localeCompare(b.name));
    const types = Object.keys(system.types).filter((type) => cards.some((card) => card.type === type));
    const options = [
      ...cards.map(({ id, name }) => h("option", { value: term("id", id) }, name)),
      ...types.map((type) => h("option", { value: term("type", type) }, `Any ${type.replaceAll("_", " ")}`)),
      h("option", { value: CUSTOM }, "Any card that matches…"),
    ];
    const chosen = drawing.hidden ? "" : target.value;
    fill(target, options);
    target.selectedIndex = Math.max(
      options.findIndex(({ value }) => value === chosen),
      0,
    );
    drawing.hidden = cards.length === 0;
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    const body = { format: subject.format, cards: subject.list };
    /** @param {string} [query] */
    const get = (query) => api.post("/decks/stats", { body, query: { turn: TURNS, query }, signal });
    custom.hidden = target.value !== CUSTOM;
    let fault = null;
    try {
      const stats = await get(custom.hidden ? target.value : custom.value).catch((error) => {
        if (!isRefusal(error, 400)) throw error;
        fault = notice("warn", plainWords(error.problem.errors?.[0]?.message ?? error.message));
        return get();
      });
      openingHand = stats.odds.opening_hand;
      fill(curve, stats.curve && stats.curve.points.length > 0 && curveChart(stats.curve));
      fill(odds, fault ?? oddsChart(stats.odds));
      onStats(stats, body.cards);
    } catch (error) {
      signal.throwIfAborted();
      fill(
        curve,
        errorState(error, () => refresh()),
      );
      fill(odds);
    }
  }

  const refresh = latest(load, lifetime);
  target.addEventListener("change", () => refresh());
  custom.addEventListener("input", () => refresh(TYPING_PAUSE_MS));
  return {
    element: h("div.insights", curve, system.opening_hand !== 0 && drawing),
    /** @param {Subject} next */
    show(next) {
      subject = next;
      offerTargets();
      return refresh();
    },
  };
}

/** @param {Schema<"Curve">} curve */
function curveChart({ attribute, points, mean }) {
  const title = `${caption(attribute)} curve`;
  const counts = new Map(points.map(({ value, count }) => [value, count]));
  const least = Math.min(1, ...counts.keys());
  const most = Math.max(5, ...counts.keys());
  const isNarrow = most - least < WIDEST_UNBROKEN_CURVE;
  const values = isNarrow
    ? Array.from({ length: most - least + 1 }, (_, step) => least + step)
    : [...counts.keys()];
  return [
    h("div.row.spread", h("h3", title), mean !== null && h("small", `mean ${mean.toFixed(1)}`)),
    barChart(
      title,
      values.map((value) => ({ label: String(value), value: counts.get(value) ?? 0 })),
    ),
  ];
}

/** @param {Schema<"DeckOdds">} odds */
function oddsChart({ query, deck_size, opening_hand }) {
  if (!query) return null;
  const turns = query.by_turn.map((value, index) => ({ label: `T${index + 1}`, value }));
  return [
    chanceChart("Chance of holding one, by turn", [
      { label: "Start", value: query.in_opening_hand },
      ...turns,
    ]),
    h(
      "small",
      `${query.count} of ${deck_size} cards; ${opening_hand} in hand at the start, then one a turn.`,
    ),
  ];
}
