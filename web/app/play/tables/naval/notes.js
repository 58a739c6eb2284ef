// The rules in a newcomer's words, and why a card or a unit cannot be used now.

import { plural } from "../../../core/text.js";
import { words } from "../../table/parts.js";
import { spaceKey } from "./steps.js";

/** @import { Scene } from "../naval.js" */

export const GOAL =
  "Goal: sail into the enemy's port, the farthest row, and strike it from 100 HP down to 0.";

export const RULES = {
  support_craft:
    "A Deploy card brings a support craft from your support deck. Each turn a craft moves, attacks a neighbour, strikes the port or uses an ability. It keeps its damage, and returns to the support deck when it is destroyed.",
  environment:
    "Each round starts with a card from the shared environment deck, which affects both fleets until the round ends, or longer if it is lasting. The player with priority makes its choice, and priority alternates.",
  base: "A base never moves and keeps its damage. In your Move phase it has three slots: each plays an Action or Deploy card, attacks a neighbour (once a turn) or draws a card (once a turn).",
  fortification: "A fortification never moves or starts a battle. It guards its space, and hits back.",
};

const READINESS = {
  arrived: "It cannot act on the turn that it comes into play.",
  acted: "It has used its action this turn.",
  stalled: "It is stalled, and cannot act this turn.",
  ready: "It has nowhere to go and nothing to do.",
};

/** @param {string} type A card's type. */
export const ruleOf = (type) => /** @type {Record<string, string | undefined>} */ (RULES)[type];

/**
 * The server's list of moves decides whether a card can be played. This only finds the words for it.
 * @param {Scene} scene
 * @param {string} id A card in the user's hand.
 * @returns {string | null} Null if it can be played, or if no moves are on offer to anyone.
 */
export function whyUnplayable({ view, side, toAct, actions, card }, id) {
  if (!toAct.length || actions.some((action) => "card" in action && action.card === id)) return null;
  if (!toAct.includes(side)) return "It is not your turn.";
  if (!actions.length) return null;
  if (view.phase === "setup") return "Place your base first.";
  if (view.choice) return `Pick a space for ${card(view.choice.card).name} first.`;

  const { type, attributes } = card(id);
  const cost = Number(attributes.rank);
  const ready = view.players[side]?.stars.ready ?? 0;
  if (cost > ready) return `It costs ${plural(cost, "star")}, and you have ${ready} ready.`;
  const isUnit = type !== "action" && type !== "deploy";
  if (view.phase === "move" && !isUnit && mayPlayWhileMoving(view, side, card(id)))
    return "Nothing can play it now, or nothing on the board fits it.";
  if (view.phase === "move") return "It is played in your Launch phase, which is over for this turn.";
  if (type === "action") return "Nothing on the board fits its target.";
  if (type === "deploy") return "No craft in your support deck fits it, or there is no room for one.";
  if (type === "fortification") return "Your port has no empty space.";
  const hasFlagship = view.board.units.some((unit) => unit.seat === side && unit.type === "flagship");
  return type === "flagship" && hasFlagship ? "You already have a flagship in play." : "Your cove is full.";
}

/**
 * @param {Schema<"NavalView">} view
 * @param {number} side
 * @param {Schema<"GameCard">} card An Action or a Deploy card.
 */
function mayPlayWhileMoving({ board }, side, { effects, attributes }) {
  const has = (/** @type {string} */ type) => board.units.some((it) => it.seat === side && it.type === type);
  const isAnyPhase = effects?.some((effect) => "any_phase" in effect && effect.any_phase);
  return isAnyPhase || has("base") || (Boolean(attributes.swift) && has("support_craft"));
}

/**
 * Why one's own unit takes no order now, and how its kind works.
 * @param {Scene} scene
 * @param {Schema<"NavalUnit">} unit
 */
export function unitNote({ view, seat, actions }, unit) {
  const key = spaceKey(unit.at);
  const hasOrder = actions.some((action) => "from" in action && action.from && spaceKey(action.from) === key);
  const isIdle = unit.seat === seat && unit.movement > 0 && actions.length > 0 && !hasOrder;
  const reason = view.phase === "move" ? READINESS[unit.readiness] : "Units act in your Move phase.";
  return words(isIdle && reason, ruleOf(unit.type));
}
