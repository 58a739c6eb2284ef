// The picks that lead to each listed action of a space fleet battle.

import { caption, plural } from "../../../core/text.js";
import { courseCost, inches } from "./geometry.js";

/** @import { Listed, Step } from "../../table/contract.js" */
/** @typedef {import("../../table/contract.js").Position<Schema<"SpaceFleetView">, Schema<"SpaceFleetAction">>} Position */

/** @param {number} id */
export const unitKey = (id) => `unit ${id}`;

/** @param {number} die */
export const dieKey = (die) => `die ${die}`;
/** @param {Schema<"SpaceFleetSector">} sector */
export const sectorName = (sector) => (sector === "all" ? "all-round" : sector);

/** @param {Position} position */
export function prompt({ view, actions }) {
  const can = (/** @type {string} */ type) => actions.some((action) => action.type === type);
  const canAct = actions.some(({ type }) => type !== "pass");
  const unit = view.units[view.active_unit ?? -1]?.name;
  const struck = view.units[view.incoming?.target ?? -1]?.name;
  return {
    placement: "Place a unit along your edge: click the chart, or type where.",
    orders: "Write the order in which your units will act.",
    dives: "A last fighter may dive into a capital ship.",
    preparation: "You may play a preparation tactic.",
    command: `${unit} can give a die to ${plural(view.command_left ?? 0, "more squadron")}. Pick one.`,
    movement: `Plot a course for ${unit}.`,
    fire: can("fire") ? `Pick a target for ${unit}.` : `${unit} has no target.`,
    reroll: "You may reroll one die.",
    reroute: `Share ${view.incoming?.damage} damage among the shields of ${struck}.`,
    action: canAct ? "Pick a unit for your one action of the round." : "No unit can take an action.",
    over: "",
  }[view.phase];
}

/**
 * @param {Schema<"SpaceFleetTemplate">} template
 * @returns {Schema<"SpaceFleetAction">[]}
 */
export function expand(template) {
  if (template.type === "reroll")
    return Array.from({ length: template.die.max + 1 }, (_, die) => ({ type: "reroll", die }));
  if (template.type === "regenerate")
    return template.regions.map((region) => ({ type: "regenerate", unit: template.unit, region }));
  return [];
}

/** @param {{ turn: number, distance: number }} leg */
function legText({ turn, distance }) {
  const turning = turn && `${Math.abs(turn)}° to ${turn > 0 ? "port" : "starboard"}`;
  return [turning, distance && `${inches(distance)} ahead`].filter(Boolean).join(", ");
}

/**
 * @param {Listed<Schema<"SpaceFleetAction">>} action
 * @param {Position} position
 * @returns {Step[]}
 */
export function steps(action, { view, card }) {
  const name = (/** @type {number} */ id) => view.units[id]?.name;
  /** @type {(id: number, verb: string, ask?: string) => Step} */
  const unit = (id, verb, ask) => ({
    key: unitKey(id),
    label: `${verb} ${name(id)}`,
    ask,
  });
  /** @type {(label: string, ask?: string) => Step} */
  const choice = (label, ask) => ({ key: label, label, ask });
  /** @type {(kind: string, label: string) => Step[]} */
  const suggested = (kind, label) => [
    choice(`Suggested ${kind}…`, "Pick one."),
    { key: JSON.stringify(action), label },
  ];
  /** @type {(id: number, label: string) => Step[]} */
  const deed = (id, label) => [unit(id, "Act with", `What should ${name(id)} do?`), choice(label)];

  switch (action.type) {
    case "place": {
      const { x, y, heading } = action.at;
      return suggested("places", `${name(action.unit)} at ${inches(x)}, ${inches(y)}, heading ${heading}°`);
    }
    case "write_order":
      return suggested("orders", action.units.map(name).join(" → "));
    case "move": {
      const legs = action.legs.map(({ turn = 0, distance = 0 }) => ({ turn, distance }));
      const cost = inches(courseCost(legs, view.table.turn_costs));
      if (!legs.length) return [choice("Hold still")];
      return suggested("courses", `${legs.map(legText).join("; ")} (costs ${cost})`);
    }
    case "reroute": {
      const shares = Object.entries(action.damage).filter(([, damage]) => damage);
      return suggested("shares", shares.map(([region, damage]) => `${caption(region)} ${damage}`).join(", "));
    }
    case "fire": {
      const { battery, region, split } = action;
      const arc = view.units[view.active_unit ?? -1]?.batteries[battery]?.arc ?? "all";
      const aim = split ? `, dice split ${split.join("–")}` : ` at the ${sectorName(region ?? "all")} shield`;
      return [
        unit(action.target, "Target", `How should ${name(action.target)} be attacked?`),
        { ...choice(`Fire battery ${battery + 1} (${sectorName(arc)})${aim}`), tone: "primary" },
      ];
    }
    case "dive":
      return [unit(action.unit, "Dive with", "Into which ship?"), unit(action.target, "Dive into")];
    case "play_card": {
      const tactic = card(action.card);
      const ask = `On which unit? ${tactic.text}`;
      return [choice(`Play ${tactic.name}…`, ask), unit(action.unit, `Play ${tactic.name} on`)];
    }
    case "command":
      return [unit(action.squadron, "Command")];
    case "charge":
      return [choice("Charge (+2d6″, short range only)")];
    case "reroll":
      return [{ key: dieKey(action.die), label: `Reroll a ${view.volley?.dice[action.die]?.face}` }];
    case "shift_damage":
      return deed(action.unit, `Shift one damage from ${action.from} to ${action.to}`);
    case "call_support":
      return deed(action.unit, "Call support: +1 command");
    case "coordinate_fire":
      return deed(action.unit, "Coordinate fire: one reroll");
    case "full_ahead":
      return deed(action.unit, "Full ahead: double movement");
    case "come_about":
      return deed(action.unit, `Come about to the nearest enemy (${action.heading}°)`);
    case "repair":
      return deed(action.unit, `Repair the ${sectorName(action.region)} shield, on a 5 or 6`);
    case "regenerate":
      return deed(action.unit, `Regenerate the ${sectorName(action.region)} shield this round (free)`);
    case "pass":
      return [
        choice(view.phase === "fire" ? "Hold fire" : view.phase === "reroll" ? "Keep the dice" : "Pass"),
      ];
  }
}
