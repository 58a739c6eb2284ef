// The picks that lead to each naval action.

import { plural } from "../../../core/text.js";

/** @import { Listed, Step } from "../../table/contract.js" */
/** @typedef {import("../../table/contract.js").Position<Schema<"NavalView">, Schema<"NavalAction">>} Position */
/** @typedef {Schema<"NavalPosition">} Space */

/** @param {Space} space */
export const spaceKey = ({ row, column }) => `space ${row} ${column}`;
/** @param {Space} space */
export const spaceName = ({ row, column }) => `row ${row}, column ${column}`;
/** @param {string} card */
export const handKey = (card) => `hand ${card}`;
/** @param {string} card */
export const craftKey = (card) => `craft ${card}`;

/**
 * @param {Schema<"NavalView">} view
 * @param {Space} space
 */
export const unitAt = (view, space) => view.board.units.find(({ at }) => spaceKey(at) === spaceKey(space));

/** @param {Position} position */
export function prompt({ view: { choice, phase, players }, side, card, actions }) {
  if (choice) {
    const { name, text } = card(choice.card);
    return phase === "setup"
      ? `Place your base, ${name}, in your port. It never moves, and acts up to three times a turn.`
      : `Pick a space for ${name}. ${text}`;
  }
  const hasCard = actions.some((action) => "card" in action);
  const hasUnit = actions.some((action) => !("card" in action) && action.type !== "end_phase");
  if (phase === "launch") {
    const stars = plural(players[side]?.stars.ready ?? 0, "star");
    return `Launch phase: ${hasCard ? "pick a card to play" : "no card can be played"}, with ${stars} ready.`;
  }
  if (hasUnit) return `Move phase: pick a unit to give it an order${hasCard ? ", or a card to play" : ""}.`;
  return `Move phase: no unit can act${hasCard ? ", but you may pick a card to play" : ""}.`;
}

/**
 * @param {Listed<Schema<"NavalAction">>} action
 * @param {Position} position
 * @returns {Step[]}
 */
export function steps(action, { view, card }) {
  /** @param {Space} at */
  const nameAt = (at) => {
    const id = unitAt(view, at)?.card;
    return id ? card(id).name : "the face-down fortification";
  };
  /** @type {(at: Space, verb: string) => Step} */
  const space = (at, verb) => ({ key: spaceKey(at), label: `${verb} ${spaceName(at)}` });
  /** @type {(at: Space, verb: string) => Step} */
  const target = (at, verb) => space(at, `${verb} ${nameAt(at)} at`);
  /** @type {(at: Space) => Step} */
  const unit = (at) => ({ ...target(at, "Command"), ask: `What should ${nameAt(at)} do?` });
  /** @type {(id: string, ask: string) => Step} */
  const held = (id, ask) => ({ key: handKey(id), label: `Pick ${card(id).name}`, ask });
  /** @type {(label: string) => Step} */
  const order = (label) => ({ key: label, label, tone: "primary" });

  switch (action.type) {
    case "launch": {
      const { name, type, text, attributes } = card(action.card);
      const first = held(
        action.card,
        `Where should ${name} (attack ${attributes.attack}, defense ${attributes.defense}) go? ${text}`,
      );
      if (type === "fortification") {
        const site = { ...space(action.to, "Build at"), ask: "Face down, it shows only its rank." };
        return [first, site, order(action.face_down ? "Build face down" : "Build face up")];
      }
      if (!unitAt(view, action.to)) return [first, space(action.to, "Launch at")];
      return [
        first,
        { ...target(action.to, "Launch onto"), ask: `Where should ${name} go if both survive?` },
        action.fallback ? space(action.fallback, "Fall back to") : order("Back to my hand"),
      ];
    }
    case "play": {
      const { name, text } = card(action.card);
      const ask = `${name}: ${text}`;
      const by = action.from ? `By ${nameAt(action.from)} at ${spaceName(action.from)}` : "From my hand";
      return [
        held(action.card, ask),
        ...(view.phase === "move" ? [{ key: by, label: by, ask }] : []),
        action.target ? target(action.target, `Play ${name} on`) : order(`Play ${name}`),
      ];
    }
    case "deploy": {
      const { name, attributes, text } = card(action.craft);
      const ask = `Where should ${name} (attack ${attributes.attack}, defense ${attributes.defense}) go? ${text}`;
      return [
        held(action.card, "Which craft from your support deck?"),
        { key: craftKey(action.craft), label: `Deploy ${name}`, ask },
        space(action.to, "Deploy at"),
      ];
    }
    case "move":
    case "attack":
      return [
        unit(action.from),
        unitAt(view, action.to) ? target(action.to, "Attack") : space(action.to, "Sail to"),
      ];
    case "strike_port":
      return [unit(action.from), order(`Strike the port for ${unitAt(view, action.from)?.attack}`)];
    case "use_ability": {
      const text = unitAt(view, action.from)?.abilities[action.ability] ?? "";
      const ability = { key: `ability ${action.ability}`, label: text, ask: `Pick its target. ${text}` };
      return [unit(action.from), ability, ...(action.target ? [target(action.target, "Use it on")] : [])];
    }
    case "reveal":
      return [unit(action.at), order("Turn it face up")];
    case "base_draw":
      return [unit(action.from), order("Draw a card")];
    case "place_base":
      return [space(action.to, "Place the base at")];
    case "choose":
      return [space(action.at, "Choose")];
    case "end_phase":
      return [order(view.phase === "launch" ? "End Launch phase" : "End turn")];
  }
}
