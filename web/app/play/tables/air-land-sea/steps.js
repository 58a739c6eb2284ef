// The picks that lead to each action of Air, Land & Sea.

import { caption, plural } from "../../../core/text.js";

/** @import { Listed, Step } from "../../table/contract.js" */
/** @typedef {import("../../table/contract.js").Position<Schema<"AirLandSeaView">, Schema<"AirLandSeaAction">>} Position */

/** @param {string} card */
export const handKey = (card) => `hand ${card}`;
/** @param {Schema<"AirLandSeaSpot">} spot */
export const spotKey = ({ seat, theater, index }) => `card ${seat} ${theater} ${index}`;
/** @type {(theater: string, way: string) => string} */
export const slotKey = (theater, way) => `${way} ${theater}`;

/** @param {Position} position */
export function prompt({ view: { pending }, card }) {
  if (!pending) return "Pick a card to play, or withdraw.";
  const { name, text } = card(pending.source);
  if (pending.card) return `${name}: you drew ${card(pending.card).name}. Play it face down.`;
  return pending.choice === "play" ? `${name}: now pick a card to play.` : `${name}. ${text}`;
}

/**
 * The face-up card, such as Containment or Blockade, that would destroy a card played to a theater.
 * @param {Pick<Position, "view" | "card">} position
 * @param {string} theater
 * @param {boolean} isFaceDown
 */
function destroyerOf({ view: { theaters }, card }, theater, isFaceDown) {
  const piles = theaters.map(({ sides }) => sides.flatMap(({ cards }) => cards));
  const target = theaters.findIndex((front) => front.theater === theater);
  const crowd = piles[target]?.length ?? 0;
  for (const [place, pile] of piles.entries()) {
    for (const { card: id, face_down } of pile) {
      if (!id || face_down) continue;
      const [effect] = /** @type {{ type: string, cards: number }[]} */ (card(id).effects ?? []);
      if (effect?.type === "destroy_face_down_plays" && isFaceDown) return card(id);
      const isAdjacent = Math.abs(place - target) === 1;
      if (effect?.type === "destroy_crowding_plays" && isAdjacent && crowd >= effect.cards) return card(id);
    }
  }
  return null;
}

/**
 * @param {Listed<Schema<"AirLandSeaAction">>} action
 * @param {Position} position
 * @returns {Step[]}
 */
export function steps(action, { view, side, card, who }) {
  /** @type {(theater: string, way: string) => Step} */
  const slot = (theater, way) => ({ key: slotKey(theater, way), label: `${way} in ${caption(theater)}` });
  /** @type {(theater: string, way: string) => Step[]} */
  const play = (theater, way) => {
    const destroyer = destroyerOf({ view, card }, theater, way === "Face down");
    if (!destroyer) return [slot(theater, way)];
    return [
      {
        ...slot(theater, way),
        ask: `${destroyer.name} will destroy the card, and its ability will not act.`,
      },
      { key: "confirm", label: "Play it and lose it", tone: "danger" },
    ];
  };
  /** @type {(at: Schema<"AirLandSeaSpot">, verb: string) => Step} */
  const played = (at, verb) => {
    const id = view.theaters.find(({ theater }) => theater === at.theater)?.sides[at.seat]?.cards[at.index]
      ?.card;
    const name = id ? card(id).name : "the face-down card";
    return {
      key: spotKey(at),
      label: `${verb} ${name} of ${who(at.seat)} in ${caption(at.theater)}`,
      ask: `Where should ${name} go?`,
    };
  };

  switch (action.type) {
    case "deploy":
    case "improvise": {
      const { name, type, attributes, text } = card(action.card);
      const label = `Pick ${name}, ${caption(type)} ${attributes.strength}`;
      return [
        { key: handKey(action.card), label, ask: `Where should ${name} go, and which way up? ${text}` },
        ...play(action.theater, action.type === "deploy" ? "Face up" : "Face down"),
      ];
    }
    case "withdraw": {
      const points = plural(view.players[side]?.withdrawal_points ?? 0, "point");
      return [
        {
          key: "withdraw",
          label: "Withdraw…",
          ask: `Give up this battle? ${who(1 - side)} would score ${points}.`,
        },
        { key: "confirm", label: `Withdraw and concede ${points}`, tone: "danger" },
      ];
    }
    case "flip":
      return [played(action.at, "Flip")];
    case "reinforce":
      return play(action.theater, "Face down");
    case "transport":
      return [played(action.at, "Move"), slot(action.theater, "Move here")];
    case "redeploy":
      return [played(action.at, "Take back")];
    case "decline":
      return [{ key: "decline", label: "Do not use it" }];
  }
}
