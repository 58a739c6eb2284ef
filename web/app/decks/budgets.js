// A format's budgets, and what each card costs against them.

import { term } from "../cards/query.js";
import { h } from "../core/dom.js";
import { gauge } from "./zones.js";

/**
 * The budgets of one code. There are several if a rule has `per`, or if rules share the code.
 * @typedef {{ code: string, label: string, colour: string, budgets: Schema<"DeckBudget">[] }} BudgetGroup
 */

/** A group's meters and cost tags share a colour. */
const COLOURS = 4;
/** A rule with `per` may have hundreds of budgets. The broken and the fullest get meters. */
const MOST_METERS_PER_CODE = 3;

/**
 * @param {Schema<"DeckStats"> | undefined} stats
 * @param {System} system
 * @returns {BudgetGroup[]}
 */
export function budgetsOf(stats, system) {
  const budgets = stats?.budgets.filter((budget) => !isShownElsewhere(budget, stats, system)) ?? [];
  return [...Map.groupBy(budgets, ({ code }) => code)].map(([code, budgets], index) => ({
    code,
    label: budgets[0]?.label ?? code,
    colour: `series-${(index % COLOURS) + 1}`,
    budgets,
  }));
}

/**
 * Whether a budget only repeats the count in a zone's heading, or the number of leaders.
 * @param {Schema<"DeckBudget">} budget
 * @param {Schema<"DeckStats">} stats
 * @param {System} system
 */
function isShownElsewhere({ kind, code, value, max }, { rules, zones, anchors }, system) {
  if (kind !== "count" || value != null) return false;
  const shown = [
    ...zones.filter((zone) => zone.max === max).flatMap(({ zone }) => queriesFor(zone, system)),
    ...anchors.map(({ of }) => of),
  ];
  return rules.some((rule) => rule.code === code && rule.max === max && shown.includes(rule.of ?? ""));
}

/**
 * The queries that pick all of a zone's cards and no others.
 * @param {string} zone
 * @param {System} system
 */
function queriesFor(zone, system) {
  const zonesOfType = (/** @type {string} */ type) => [system.types[type]].flat();
  const types = Object.keys(system.types).filter((type) => zonesOfType(type).includes(zone));
  const soleTypes = types.filter((type) => types.length === 1 && zonesOfType(type).length === 1);
  return [term("zone", zone), ...soleTypes.map((type) => term("type", type))];
}

/** @param {BudgetGroup[]} groups */
export function budgetMeters(groups) {
  const meters = groups.flatMap(({ colour, budgets }) =>
    budgets
      .toSorted((a, b) => Number(a.kept) - Number(b.kept) || b.actual - a.actual)
      .slice(0, MOST_METERS_PER_CODE)
      .map((budget) => {
        const title = budget.value == null ? budget.label : `${budget.label}: ${budget.value}`;
        return h("div.budget", { class: colour }, gauge(title, budget.actual, budget));
      }),
  );
  return meters.length > 0 && h("div.budgets", meters);
}

/**
 * What all of a card's copies in the deck take of each budget.
 * @param {BudgetGroup[]} groups
 * @param {string} card
 */
export function shareTags(groups, card) {
  return groups.map(({ label, colour, budgets }) => {
    const amount = budgets.flatMap(({ cards }) => cards).find((entry) => entry.card === card)?.share;
    const props = { class: colour, title: `${label}: ${amount}` };
    return amount ? h("span.cost", props, h("span.visually-hidden", `${label} `), amount) : null;
  });
}

/**
 * What one more copy of a card would take of each budget.
 * @param {BudgetGroup[]} groups
 * @param {Record<string, number>} costs By the budget's code.
 */
export function costTags(groups, costs) {
  return groups.map(({ code, label, colour, budgets }) => {
    const amount = costs[code];
    if (!amount) return null;
    // A cost does not say which of a code's budgets it falls on.
    const [only] = budgets.length === 1 && budgets[0]?.value == null ? budgets : [];
    const isOver = only !== undefined && amount > 0 && only.actual + amount > (only.max ?? Infinity);
    const title = `${label}: ${amount}${isOver ? ", which is more than is left" : ""}`;
    const props = { class: `${colour} ${isOver ? "over" : ""}`, title };
    return h("span.cost", props, h("span.truncate", label), ` ${amount}`);
  });
}
