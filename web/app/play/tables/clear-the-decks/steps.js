// The picks that lead to each action of Clear the Decks!

/** @import { Listed, Step } from "../../table/contract.js" */
/** @typedef {import("../../table/contract.js").Position<Schema<"ClearTheDecksView">, Schema<"ClearTheDecksAction">>} Position */

/** @type {(seat: number, card: string) => string} */
export const cardKey = (seat, card) => `card ${seat} ${card}`;
/** @type {(seat: number, place: number) => string} */
export const cannonKey = (seat, place) => `cannon ${seat} ${place}`;
/** @param {number} place */
export const stackKey = (place) => `stack ${place}`;
/** @param {number} seat */
export const crewKey = (seat) => `crew ${seat}`;

const CANNON_EFFECTS = ["repel", "repair", "double_shot", "any_size", "any_shot", "fast_reload", "brace"];

/** @param {Schema<"GameCard">} card */
const helpsCannon = ({ effects }) =>
  (effects ?? []).some((effect) => "type" in effect && CANNON_EFFECTS.includes(effect.type));

/** @param {Position} position */
export function prompt({ view: { phase, asked, silencing, active_seat, players }, card, who, actions }) {
  if (asked) return `${who(active_seat)} asks for your help with ${card(asked.card).name}.`;
  if (phase === "discard") return `Discard down to ${players[active_seat]?.hand_limit} cards.`;
  if (silencing) return `${card(silencing.card).name} silences a neighbour. Pick which.`;
  const can = (/** @type {string} */ type) => actions.some((action) => action.type === type);
  const canPlay = can("play") || can("recover");
  if (can("fire")) return `Pick ammunition to fire${canPlay ? ", or another card to play" : ""}.`;
  if (canPlay) return "You have no shot to fire. Pick a card to play, or end your turn.";
  return `You have no shot to fire and no card to play.${can("ask") ? " You may ask a teammate for one." : ""}`;
}

/**
 * @param {Listed<Schema<"ClearTheDecksAction">>} action
 * @param {Position} position
 * @returns {Step[]}
 */
export function steps(action, { view, side, card, who, actions, isCompact }) {
  /** @type {(id: string, seat?: number) => Step} */
  const held = (id, seat = side) => ({
    key: cardKey(seat, id),
    label: `Pick ${card(id).name}${seat === side ? "" : ` of ${who(seat)}`}`,
    ask: `${card(id).name}. ${card(id).text}`,
  });
  /** @type {(place: number, ask: string) => Step} */
  const cannon = (place, ask) => ({
    key: cannonKey(side, place),
    label: `Use the ${view.players[side]?.cannon[place]?.size} pounder`,
    ask,
  });
  /** @type {(place: number, verb: string) => Step} */
  const stack = (place, verb) => {
    const top = view.stacks[place]?.top;
    const label = `${verb} ${top ? card(top).name : "the card"} on stack ${place + 1}`;
    return { key: stackKey(place), label, ask: "Which cannon do you take?" };
  };
  /** @type {(label: string) => Step} */
  const order = (label) => ({ key: label, label, tone: "primary" });
  /** @type {(label: string) => Step} */
  const confirm = (label) => ({ key: "confirm", label, tone: "danger" });
  /** @type {(shot: { ammunition: string, cannon: number, stack: number }) => Step[]} */
  const firing = (shot) => [
    { ...held(shot.ammunition), ask: `Which cannon fires the ${card(shot.ammunition).name}?` },
    cannon(shot.cannon, "At which target?"),
    stack(shot.stack, "Fire at"),
  ];

  switch (action.type) {
    case "fire":
      return firing(action);
    case "play": {
      const aim = [
        action.cannon == null ? [] : cannon(action.cannon, "At which target?"),
        action.stack == null ? [] : stack(action.stack, "Attack"),
        action.regain == null ? [] : order(`Take the ${action.regain} pounder`),
      ].flat();
      const { name, text } = card(action.card);
      const plays = actions.filter((other) => other.type === "play" && other.card === action.card);
      if (!plays.some((other) => "cannon" in other && other.cannon != null)) {
        if (aim.length) return [held(action.card), ...aim];
        if (!helpsCannon(card(action.card))) return [held(action.card), order(`Play ${name}`)];
        const ask = `No cannon needs ${name} now, so only the rest of it would act. ${text}`;
        return [{ ...held(action.card), ask }, confirm(`Spend ${name} anyway`)];
      }
      const first = { ...held(action.card), ask: `Pick a cannon for ${name}. ${text}` };
      if (aim.length) return [first, ...aim];
      // The rules allow it, but a part of the card is wasted.
      return [
        first,
        { key: "no cannon", label: "On no cannon…", ask: `${name} would be spent without helping a cannon.` },
        confirm(`Spend ${name} anyway`),
      ];
    }
    case "roll":
      return [
        cannon(action.cannon, "Roll this cannon to a teammate?"),
        order(`Roll it to ${who(action.to)}`),
      ];
    case "ask": {
      const teammate = who(action.seat);
      const wanted = held(action.card, action.seat);
      if (!isCompact) return [wanted, order(`Ask ${teammate} to help with it`)];
      // A narrow screen shows one hand at a time.
      const hand = { key: crewKey(action.seat), label: `Ask ${teammate}…`, ask: "For which card?" };
      return [hand, wanted, order("Ask for it")];
    }
    case "give":
      return [held(action.card), order(`Pass it to ${who(view.active_seat)}`)];
    case "chase":
      return [
        held(action.card),
        { ...order("Fire a chaser"), ask: "With which ammunition?" },
        ...firing(action),
      ];
    case "recover":
      return [held(action.card), order(`Return ${card(action.used).name}`)];
    case "discard":
      return [held(action.card), order(`Discard ${card(action.card).name}`)];
    case "silence":
      return [stack(action.stack, "Silence")];
    case "decline":
      return [{ key: "decline", label: "Decline" }];
    case "end_turn":
      return [order("End turn")];
  }
}
