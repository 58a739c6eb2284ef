// What can be done with some cards. The menu, the action bar and the keyboard all offer this one list.

import { PLAIN_COUNTER } from "../card-element.js";
import { askCounter, askNumber, showCard } from "../dialogs.js";
import { freeSpots, handlesOf, isOpenTo, mayHandle, placeOf, placeTitle, playerOf } from "../model.js";
import { KEYS, revealTo } from "./shared.js";

/** @import { Located } from "../model.js" */
/** @import { Commands, Table } from "./shared.js" */

/**
 * @param {Table} table
 * @param {Located[]} picked
 * @returns {Commands}
 */
export function cardCommands(table, picked) {
  const { seat, mayAct } = table.scene;
  const [first] = picked;
  const isSingle = first && picked.length === 1;
  const view = [
    isSingle &&
      first.card.card && {
        label: "Close-up",
        key: KEYS.closeUp,
        run: () => showCard(first.card, table.cards),
      },
  ];
  if (!mayAct || seat === null) return [view];
  const isOnTable = picked.every(({ place }) => place.kind === "table");
  const handled = picked.every((located) => mayHandle(located, seat));
  return [
    ...(isOnTable ? [turning(table, picked, handled), marking(table, picked, handled)] : []),
    ...(handled ? moving(table, seat, picked) : []),
    [...showing(table, seat, picked), ...view],
  ];
}

/**
 * @param {Table} table
 * @param {Located[]} picked
 * @param {boolean} handled
 * @returns {Commands[number]}
 */
function turning({ act, cards: known }, picked, handled) {
  const cards = handlesOf(picked);
  /** @param {(card: Located["card"]) => unknown} holds */
  const all = (holds) => picked.every(({ card }) => holds(card));
  const isTurned = all(({ degrees }) => degrees);
  const face_down = !all((card) => card.face_down);
  const back = !all((card) => card.back);
  return [
    {
      label: isTurned ? "Straighten" : "Turn sideways",
      key: KEYS.turn,
      isQuick: true,
      isDefault: true,
      run: () => act({ type: "rotate", cards, degrees: isTurned ? 0 : 90 }),
    },
    { label: "Turn upside down", run: () => act({ type: "rotate", cards, degrees: 180 }) },
    handled &&
      all(({ token }) => !token) && {
        label: face_down ? "Flip face down" : "Flip face up",
        key: KEYS.flip,
        isQuick: !face_down,
        run: () => act({ type: "flip", cards, face_down }),
      },
    all(({ card, face_down }) => card && !face_down && known.get(card).back) && {
      label: back ? "Show the back face" : "Show the front face",
      key: KEYS.back,
      run: () => act({ type: "turn_over", cards, back }),
    },
  ];
}

/**
 * @param {Table} table
 * @param {Located[]} picked
 * @param {boolean} handled
 * @returns {Commands[number]}
 */
function marking({ act, pickCard }, picked, handled) {
  const cards = handlesOf(picked);
  const present = picked.flatMap(({ card }) => card.counters ?? []).map(({ name }) => name);
  const [name = PLAIN_COUNTER] = present;
  const count = (/** @type {number} */ amount) => act({ type: "change_card_counter", cards, name, amount });
  const countOther = async () => {
    const change = await askCounter("Counters", present);
    if (change) await act({ type: "change_card_counter", cards, ...change });
  };
  const attach = () => pickCard("Pick the card to attach it to.", (to) => act({ type: "attach", cards, to }));
  return [
    { label: `+1 ${name}`, key: KEYS.more, isQuick: true, keepsSelection: true, run: () => count(1) },
    present.length > 0 && {
      label: `−1 ${name}`,
      key: KEYS.less,
      isQuick: true,
      keepsSelection: true,
      run: () => count(-1),
    },
    { label: "Other counters…", run: countOther },
    handled && { label: "Attach to…", key: KEYS.attach, run: attach },
    handled &&
      picked.some(({ card }) => card.attached_to) && {
        label: "Detach",
        run: () => act({ type: "attach", cards }),
      },
  ];
}

/**
 * @param {Table} table
 * @param {number} seat
 * @param {Located[]} picked
 * @returns {Commands}
 */
function moving({ act, scene }, seat, picked) {
  const { view, who } = scene;
  const cards = handlesOf(picked);
  const own = playerOf(view, seat).places;
  const isOnTable = picked.every(({ place }) => place.kind === "table");
  const isElsewhere = (/** @type {number} */ id) => picked.some(({ place }) => place.id !== id);
  /** @type {(to: number, face_down?: boolean) => unknown} */
  const toTable = (to, face_down) =>
    act({ type: "move", cards, to, face_down, at: freeSpots(placeOf(view, to), cards.length) });
  // A card goes back to its owner's piles, unless all play from one deck.
  const isCommonDeck = placeOf(view, own.draw_pile).seat === null;
  const byOwner = Map.groupBy(picked, ({ card }) => (isCommonDeck ? seat : (card.owner ?? seat)));
  /** @type {(place: keyof typeof own, position?: number) => unknown} */
  const sendHome = (place, position) =>
    [...byOwner].map(([owner, group]) =>
      act({ type: "move", cards: handlesOf(group), to: playerOf(view, owner).places[place], position }),
    );
  const bury = async () => {
    const above = await askNumber("Into the deck", "Cards above it", { value: 1, min: 0 });
    if (above !== undefined) sendHome("draw_pile", above);
  };
  const areTokens = picked.every(({ card }) => card.token);
  const otherPiles = view.places.filter(
    (place) =>
      place.kind === "pile" && isOpenTo(place, seat) && ![own.draw_pile, own.discard_pile].includes(place.id),
  );
  const surfaces = view.places.filter((place) => place.kind === "table" && isElsewhere(place.id));
  /** @param {number | null} to */
  const control = (to) =>
    to === null ? "To the shared table" : to === seat ? "Take control" : `Hand over to ${who(to)}`;
  const discard = {
    label: areTokens ? "Remove" : "Discard",
    key: KEYS.discard,
    isQuick: true,
    run: () => sendHome("discard_pile"),
  };
  return [
    [
      !isOnTable && {
        label: "Play",
        key: KEYS.play,
        isQuick: true,
        isDefault: true,
        run: () => toTable(own.table),
      },
      !isOnTable && { label: "Play face down", key: KEYS.flip, run: () => toTable(own.table, true) },
      isElsewhere(own.discard_pile) && discard,
    ],
    areTokens
      ? []
      : [
          isElsewhere(own.hand) && {
            label: "To hand",
            key: KEYS.hand,
            isQuick: !isOnTable,
            run: () => sendHome("hand"),
          },
          { label: "On top of the deck", run: () => sendHome("draw_pile", 0) },
          {
            label: "On the bottom of the deck",
            isQuick: !isElsewhere(own.draw_pile),
            run: () => sendHome("draw_pile", -1),
          },
          { label: "Into the deck…", run: bury },
          ...otherPiles
            .filter(({ id }) => isElsewhere(id))
            .map((pile) => ({
              label: `To ${placeTitle(pile, scene).toLowerCase()}`,
              run: () => act({ type: "move", cards, to: pile.id }),
            })),
        ],
    surfaces.map(
      ({ id, seat: to }) =>
        (isOnTable || to === null) &&
        (to === null || !playerOf(view, to).has_left) && { label: control(to), run: () => toTable(id) },
    ),
  ];
}

/**
 * @param {Table} table
 * @param {number} seat
 * @param {Located[]} picked
 * @returns {Commands[number]}
 */
function showing({ act, scene }, seat, picked) {
  const cards = handlesOf(picked);
  const isSecret = picked.every(({ card, place }) => card.card && (card.face_down || !place.face_up));
  const isUnseen = picked.every(({ card, place }) => card.face_down && !card.card && isOpenTo(place, seat));
  const { card, name } = (picked.length === 1 && picked[0]?.card) || {};
  const copy = () => {
    const at = freeSpots(placeOf(scene.view, playerOf(scene.view, seat).places.table), 1);
    return act({ type: "create_token", card, name, at });
  };
  return [
    isUnseen && { label: "Look at it", isQuick: true, run: () => act({ type: "peek", cards }) },
    ...(isSecret ? revealTo(scene, "Reveal", (to) => act({ type: "reveal", cards, to })) : []),
    Boolean(card ?? name) && { label: "Copy as a token", run: copy },
  ];
}
