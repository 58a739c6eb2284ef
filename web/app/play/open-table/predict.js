// What a move will do, so that it shows before the server has answered. The server's view then replaces the guess.

import { cardsByHandle, placeOf, playerOf } from "./model.js";

/** @import { Action, Located, TableCard, View } from "./model.js" */

/**
 * Changes `view` in place. Moves whose outcome only the server knows change nothing.
 * @param {View} view
 * @param {number} seat
 * @param {Action} action
 */
export function predict(view, seat, action) {
  const byHandle = cardsByHandle(view);
  const named = "cards" in action ? action.cards.flatMap((handle) => byHandle.get(handle) ?? []) : [];
  /** @param {Partial<TableCard>} change */
  const set = (change) => named.forEach(({ card }) => Object.assign(card, change));
  const own = playerOf(view, seat).places;
  switch (action.type) {
    case "move":
      return land(view, lift(named), action);
    case "move_from":
      if (action.bottom || placeOf(view, action.from).kind === "hand") return;
      return land(view, liftTop(view, action.from, action.count ?? 1), action);
    case "draw":
      return land(view, liftTop(view, action.from ?? own.draw_pile, action.count ?? 1), { to: own.hand });
    case "rotate":
      return set({ degrees: action.degrees });
    case "flip":
      return set({ face_down: action.face_down });
    case "turn_over":
      return set({ back: action.back });
    case "attach":
      return set({ attached_to: byHandle.get(action.to ?? -1)?.card.attached_to ?? action.to ?? undefined });
    case "change_card_counter":
      return named.forEach(({ card }) => add((card.counters ??= []), action));
    case "change_seat_counter":
      return add(playerOf(view, action.seat).counters, action);
    case "set_phase":
      return void (view.turn.phase = action.phase);
    case "pass_turn":
      return void (view.turn = { number: view.turn.number + 1, seat: action.to ?? nextSeat(view), phase: 0 });
  }
}

/** @param {View} view */
function nextSeat({ players, turn }) {
  const playing = players.flatMap(({ has_left }, seat) => (has_left ? [] : seat));
  return playing.find((seat) => seat > turn.seat) ?? playing[0] ?? 0;
}

/**
 * @param {Schema<"OpenTableCounter">[]} counters
 * @param {{ name: string, amount: number }} change
 */
function add(counters, { name, amount }) {
  const counter = counters.find((counter) => counter.name.toLowerCase() === name.toLowerCase());
  if (counter) counter.value += amount;
  else counters.push({ name, value: amount });
}

/** @param {Located[]} cards */
function lift(cards) {
  for (const { card, place } of cards) {
    place.cards = place.cards.filter((other) => other !== card);
    place.count--;
  }
  return cards;
}

/**
 * A card that the user does not see gets a negative handle, which no real card has.
 * @param {View} view
 * @param {number} id
 * @param {number} count
 */
function liftTop(view, id, count) {
  const place = placeOf(view, id);
  const top = Array.from({ length: Math.min(count, place.count) }, (_, position) => {
    const seen = place.face_up
      ? place.cards[position]
      : place.cards.find((card) => (card.position ?? 0) === position);
    return { place, card: seen ?? { handle: position - place.count - id * 10_000 } };
  });
  return lift(top);
}

/**
 * @param {View} view
 * @param {Located[]} lifted
 * @param {Omit<Extract<Action, { type: "move" }>, "type" | "cards">} target
 */
function land(view, lifted, { to, position, at = [], face_down }) {
  const place = placeOf(view, to);
  if (place.kind === "table") {
    const moving = new Set(lifted.map(({ card }) => card.handle));
    const cards = lifted.map(({ card }, index) => ({
      ...card,
      at: at[index] ?? card.at ?? { x: 0, y: 0 },
      face_down: !card.token && (face_down ?? card.face_down),
      attached_to: moving.has(card.attached_to ?? -1) ? card.attached_to : undefined,
    }));
    place.cards.push(...cards);
    place.count += cards.length;
    return;
  }
  const kept = lifted.filter(({ card }) => !card.token);
  const wanted = position ?? (place.kind === "hand" ? -1 : 0);
  const depth = wanted < 0 ? place.count + wanted + 1 : wanted;
  const isWhole = place.cards.length === place.count;
  const seen = kept.filter(
    (from) => place.face_up || from.place === place || (place.kind === "hand" && isWhole),
  );
  const cards = seen.map(({ card: { handle, card, owner } }, index) => ({
    handle,
    card,
    owner,
    position: depth + index,
  }));
  place.cards.splice(depth, 0, ...cards);
  place.count += kept.length;
}
