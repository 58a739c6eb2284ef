// Each fleet as a list, and one unit in full.

import { h, svg } from "../../../core/dom.js";
import { caption, plural } from "../../../core/text.js";
import { allegiance, cardLabel, fact, gauge, seatBar, words } from "../../table/parts.js";
import { tag } from "./chart.js";
import { figure } from "./figures.js";
import { distance, inches } from "./geometry.js";
import { sectorName, unitKey } from "./steps.js";

/** @import { Scene, Unit } from "../space-fleet.js" */

/** @param {Unit} unit */
const hullOf = ({ hulls, max_hull }) => ({
  left: hulls.reduce((sum, hull) => sum + hull, 0),
  max: max_hull * hulls.length,
});

/** @param {Unit} unit */
function portrait(unit) {
  const edge = unit.radius + 250;
  const viewBox = `${-edge} ${-edge} ${2 * edge} ${2 * edge}`;
  return svg(
    "svg.portrait",
    { viewBox, "aria-hidden": true },
    svg("g", { transform: "matrix(0 -1 -1 0 0 0)" }, figure(unit)),
  );
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @param {(unit: Unit) => void} study
 */
export function roster(scene, seat, study) {
  const { players, units, starter, phase, active_unit } = scene.view;
  const player = players[seat];
  if (!player) return null;
  /** @param {Unit} unit */
  const line = (unit) => {
    const { left, max } = hullOf(unit);
    const next = (player.order?.indexOf(unit.id) ?? -1) + 1;
    const shields = unit.shields.map(({ value }) => value).join("·");
    const state = unit.destroyed
      ? "destroyed"
      : !unit.at
        ? "in reserve"
        : unit.id === active_unit
          ? "acting"
          : unit.activated
            ? "has acted"
            : next > 0 && `order ${next}`;
    const spot = {
      key: unitKey(unit.id),
      label: words(`${unit.name}: hull ${left} of ${max}.`, shields && `Shields ${shields}.`, state),
      class: words("unit-line", unit.destroyed && "lost"),
      card: unit.card,
      onIdle: () => study(unit),
    };
    return scene.spot(
      spot,
      h("b.tag", tag(scene, unit)),
      h("span.grow.truncate", unit.name, " ", h("small", state)),
      shields && h("span.shields", { title: "Shields" }, shields),
      gauge("Hull", left, max),
      h("b", { title: "Hull" }, left),
    );
  };
  const tactics = player.cards.map(({ card, played }, index) => {
    const key = `tactic ${seat} ${index}`;
    const label = words(cardLabel(scene.card(card)), played && "Played.");
    return scene.spot({ key, card, label, class: words("chip", played && "lost") }, scene.card(card).name);
  });
  return h(
    "section.roster",
    { class: allegiance(scene, seat) },
    seatBar(
      scene,
      seat,
      seat === starter && h("span.badge.warn", "Starter"),
      phase === "orders" && player.order_written && h("span.badge.good", "Order sealed"),
      fact("Score", player.score),
    ),
    units.filter((unit) => unit.seat === seat).map(line),
    h("div.chip-row", tactics),
  );
}

/**
 * A fleet in one line for a narrow screen: each unit's number and hull.
 * @param {Scene} scene
 * @param {number} seat
 * @param {(unit: Unit) => void} study
 * @param {Child} control
 */
export function fleetLine(scene, seat, study, control) {
  const { units, players, active_unit } = scene.view;
  const chips = units
    .filter((unit) => unit.seat === seat && !unit.destroyed)
    .map((unit) => {
      const { left, max } = hullOf(unit);
      const spot = {
        key: unitKey(unit.id),
        label: `${unit.name}: hull ${left} of ${max}.`,
        class: words("unit-chip", unit.id === active_unit && "acting"),
        onIdle: () => study(unit),
      };
      return scene.spot(spot, h("b", tag(scene, unit)), gauge("Hull", left, max));
    });
  return h(
    "div.fleet-line",
    { class: allegiance(scene, seat), role: "group", "aria-label": scene.who(seat) },
    fact("Score", players[seat]?.score),
    h("div.chip-row", chips),
    control,
  );
}

/**
 * @param {Scene} scene
 * @param {Unit} unit
 */
export function readout(scene, unit) {
  const { left, max } = hullOf(unit);
  const { boosts, hulls, shields, batteries } = unit;
  const active = scene.view.units[scene.view.active_unit ?? -1];
  const gap =
    active !== unit && active?.at && unit.at && distance(active.at, unit.at) - active.radius - unit.radius;
  const states = [
    unit.charged && "Charged",
    unit.commanded && "Commanded",
    unit.escorted && "Escorted",
    unit.commander_lost && "Commander lost",
    unit.skips_activation && "Misses its activation",
    unit.regenerating && `Regenerating ${sectorName(unit.regenerating)}`,
    boosts.double_movement && "Full ahead",
    boosts.dice > 0 && `+${plural(boosts.dice, "die", "dice")}`,
    boosts.evasion > 0 && `Evasion ${boosts.evasion}`,
    boosts.rerolls > 0 && plural(boosts.rerolls, "reroll"),
  ];
  const rows = batteries.map(({ arc, short, medium, far, fired }, index) =>
    h(
      "tr",
      { class: fired && "lost" },
      h("th", `${index + 1} ${caption(sectorName(arc))}`),
      [short, medium, far].map((dice) => h("td", dice || "–")),
    ),
  );
  const { short_range, medium_range, far_range } = scene.view.table;
  return h(
    "section.readout.panel",
    { class: allegiance(scene, unit.seat), "aria-label": unit.name },
    h("h3", `${unit.name}, ${unit.class}`),
    h(
      "div.shield-plan",
      portrait(unit),
      shields.map(({ region, value, max }) =>
        h(
          "span",
          { class: `on-${region}` },
          h("small", `${caption(sectorName(region))} `),
          h("b", value),
          `/${max}`,
        ),
      ),
    ),
    h(
      "div.row",
      fact("Hull", hulls.length > 1 ? hulls.join("·") : `${left}/${max}`),
      fact("Moves", inches(unit.movement)),
      unit.command > 0 && fact("Command", unit.command),
      typeof gap === "number" && fact("Range", inches(gap)),
      states.map((state) => state && h("span.badge", state)),
    ),
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          h("th", "Dice within"),
          [short_range, medium_range, far_range].map((range) => h("th", inches(range))),
        ),
      ),
      h("tbody", rows),
    ),
  );
}
