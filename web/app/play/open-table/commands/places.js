// What can be done with a pile or a hand, and at the table as a whole.

import { askDice, askNumber, askToken } from "../dialogs.js";
import { freeSpots, isOpenTo, placeOf, playerOf } from "../model.js";
import { KEYS, revealTo } from "./shared.js";

/** @import { Place } from "../model.js" */
/** @import { Commands, Table } from "./shared.js" */

/**
 * Asks how many of a place's cards, and then goes on.
 * @param {string} title
 * @param {Place} place
 * @param {(count: number) => unknown} then
 */
async function withCount(title, place, then) {
  const count = await askNumber(title, "Cards", { value: Math.min(3, place.count), max: place.count });
  if (count) await then(count);
}

/**
 * @param {Table} table
 * @param {Place} place
 * @returns {Commands}
 */
export function pileCommands({ scene, act, openPile }, place) {
  const { view, seat, mayAct } = scene;
  const { id: from, count } = place;
  const spread = [place.cards.length > 0 && { label: "Spread it out", run: () => openPile(from) }];
  if (!mayAct || seat === null || !count || !isOpenTo(place, seat)) return [spread];
  const own = playerOf(view, seat).places;
  const key = (/** @type {string} */ key) => (from === own.draw_pile ? key : undefined);
  const surface = view.places.find(({ kind, seat }) => kind === "table" && seat === place.seat) ?? place;
  /** @type {(count: number, face_down: boolean) => unknown} */
  const deal = (count, face_down) =>
    act({ type: "move_from", from, count, to: surface.id, face_down, at: freeSpots(surface, count) });
  const discard = (/** @type {number} */ count) =>
    act({ type: "move_from", from, count, to: own.discard_pile });
  const shuffleBack = async () =>
    (await act({ type: "move_from", from, count, to: own.draw_pile })) &&
    act({ type: "shuffle", place: own.draw_pile });
  /** @param {number} [to] */
  const reveal = (to) =>
    withCount("Reveal the top cards", place, (count) => act({ type: "reveal_from", from, count, to }));
  const look = () =>
    withCount("Look at the top cards", place, (count) => act({ type: "look", pile: from, count }));
  return [
    [
      { label: "Draw a card", key: key(KEYS.draw), run: () => act({ type: "draw", count: 1, from }) },
      {
        label: "Draw several…",
        run: () => withCount("Draw", place, (count) => act({ type: "draw", count, from })),
      },
      { label: "Shuffle", key: key(KEYS.shuffle), run: () => act({ type: "shuffle", place: from }) },
    ],
    [
      ...spread,
      !place.face_up && { label: "Look at the top…", key: key(KEYS.look), run: look },
      !place.face_up && {
        label: "Search",
        key: key(KEYS.search),
        run: () => act({ type: "search", pile: from }),
      },
      ...(place.face_up ? [] : revealTo(scene, "Reveal some", reveal)),
      place.seat === seat &&
        place.looking.length > 0 && {
          label: "Hide it again",
          run: () => act({ type: "stop_looking", place: from }),
        },
    ],
    [
      { label: "Play the top card", run: () => deal(1, false) },
      { label: "Deal face up…", run: () => withCount("Deal face up", place, (count) => deal(count, false)) },
      {
        label: "Deal face down…",
        run: () => withCount("Deal face down", place, (count) => deal(count, true)),
      },
      from !== own.discard_pile && {
        label: "Discard from the top…",
        run: () => withCount("Discard", place, discard),
      },
      from !== own.draw_pile && { label: "Shuffle it all into the deck", run: shuffleBack },
    ],
  ];
}

/**
 * @param {Table} table
 * @returns {Commands}
 */
export function handCommands({ scene, act }) {
  const { view, seat, mayAct } = scene;
  if (!mayAct || seat === null) return [];
  const own = playerOf(view, seat).places;
  const hand = placeOf(view, own.hand);
  const mulligan = async () => {
    const count = await askNumber("Mulligan", "Cards in the new hand", {
      value: view.opening_hand || hand.count,
      min: 0,
    });
    if (count !== undefined) await act({ type: "mulligan", count });
  };
  const discard = () => act({ type: "move_from", from: own.hand, to: own.discard_pile });
  return [
    [
      { label: "Mulligan…", run: mulligan },
      hand.count > 0 && { label: "Discard at random", run: discard },
      ...(hand.count
        ? revealTo(scene, "Reveal your hand", (to) => act({ type: "reveal_from", from: own.hand, to }))
        : []),
      hand.looking.length > 0 && {
        label: "Hide your hand",
        isQuick: true,
        run: () => act({ type: "stop_looking", place: own.hand }),
      },
    ],
  ];
}

/**
 * @param {Table} table
 * @returns {Commands}
 */
export function tableCommands({ scene, act, cards: known }) {
  const { view, seat, mayAct } = scene;
  if (!mayAct || seat === null) return [];
  const surface = placeOf(view, playerOf(view, seat).places.table);
  const cards = surface.cards.filter(({ degrees }) => degrees).map(({ handle }) => handle);
  const makeToken = async () => {
    const token = await askToken(known.all().filter(({ type }) => type.toLowerCase() === "token"));
    if (token) await act({ type: "create_token", ...token, at: freeSpots(surface, token.count) });
  };
  const roll = async () => {
    const action = await askDice();
    if (action) await act(action);
  };
  const phase = view.turn.phase + 1;
  return [
    [
      { label: "Draw", key: KEYS.draw, isQuick: true, run: () => act({ type: "draw", count: 1 }) },
      cards.length > 0 && {
        label: "Straighten all",
        key: KEYS.straighten,
        isQuick: true,
        run: () => act({ type: "rotate", cards, degrees: 0 }),
      },
      view.undo && {
        label: view.undo.needs_consent ? "Ask to undo" : "Undo",
        key: KEYS.undo,
        isQuick: true,
        run: () => act({ type: "undo" }),
      },
      { label: "Token…", key: KEYS.token, isQuick: true, run: makeToken },
      { label: "Dice…", key: KEYS.dice, isQuick: true, run: roll },
    ],
    [
      phase < view.phases.length && {
        label: "Next phase",
        key: KEYS.phase,
        run: () => act({ type: "set_phase", phase }),
      },
      view.turn.seat === seat
        ? { label: "End the turn", key: KEYS.endTurn, run: () => act({ type: "pass_turn" }) }
        : { label: "Take the turn", run: () => act({ type: "pass_turn", to: seat }) },
    ],
  ];
}
