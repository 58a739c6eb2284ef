// Random games through the API, in which every listed action must have its own, readable way through the picker.

import assert from "node:assert/strict";
import { Picker, routesTo } from "../../app/play/table/picker.js";
import { call, journey, register } from "../support/harness.js";
import { createGame } from "./support.js";

const withDecks = (...decks) => decks.map((deck) => ({ deck }));

/** Each with the moves to play, and the types of action that must have come up by then. */
const GAMES = [
  {
    setup: {
      system: "naval",
      format: "captain",
      options: { width: 3 },
      seats: withDecks("captain-home-fleet", "captain-free-corsairs"),
    },
    moves: 200,
    types: "attack base_draw deploy end_phase launch move place_base play use_ability",
  },
  {
    setup: { system: "air-land-sea", options: { scoring: "extended" }, seats: [{}, {}] },
    moves: 100,
    types: "decline deploy flip improvise reinforce transport withdraw",
  },
  {
    setup: { system: "clear-the-decks", options: { ship: "sloop" }, seats: [{}, {}, {}] },
    moves: 100,
    types: "ask chase decline end_turn fire give play",
  },
  {
    setup: {
      system: "space-fleet",
      seats: withDecks("space-fleet-crown-armada", "space-fleet-league-raiders"),
    },
    moves: 200,
    types: "charge come_about fire move pass place play_card write_order",
  },
];

function assertReachable(routes) {
  const picker = new Picker();
  picker.offer(routes);
  for (const { action, steps } of routes) {
    for (const { label, ask = "" } of steps)
      assert.doesNotMatch(`${label} ${ask}`, /^ |undefined|null|NaN|\[object/);
    const reached = steps.map(({ key }) => picker.pick(key)?.action);
    assert.deepEqual(reached, [...steps.slice(1).map(() => undefined), action]);
  }
}

/** A prompt asks for a pick only when there is something to pick. */
function assertPromptIsTrue(text, actions) {
  const choices = actions.filter(({ type }) => !["end_phase", "end_turn", "pass", "ask"].includes(type));
  if (/\bpick\b/i.test(text)) assert.notDeepEqual(choices, [], text);
  if (/a card to play/.test(text))
    assert.ok(
      choices.some((action) => "card" in action),
      text,
    );
  if (/pick a unit/i.test(text))
    assert.ok(
      choices.some((action) => !("card" in action)),
      text,
    );
  if (/ammunition/.test(text))
    assert.ok(
      choices.some(({ type }) => type === "fire"),
      text,
    );
}

for (const { setup, moves, types } of GAMES) {
  journey(`every listed action of ${setup.system} can be picked`, async () => {
    const user = await register();
    const { steps, expand, prompt } = await import(`../../app/play/tables/${setup.system}/steps.js`);
    const { items: cards } = await call("GET", `/cards?system=${setup.system}&limit=500`);
    const [card, who] = [(id) => cards.find((card) => card.id === id), (seat) => `Seat ${seat}`];
    const seen = new Set();
    let game = await createGame(user, { ...setup, seed: 7 });
    const path = `/games/${game.id}`;
    for (let move = 0, chance = 1; move < moves && !game.result; move++) {
      // Teammates can act out of turn, so in the cooperative game every seat is looked at.
      const seats = setup.system === "clear-the-decks" ? [...game.seats.keys()] : game.to_act;
      const lists = await Promise.all(
        seats.map((seat) => call("GET", `${path}/actions?seat=${seat}`, { user })),
      );
      if (!game.to_act.includes(game.seat)) game = await call("GET", path, { user });
      for (const list of lists) {
        const position = { view: game.view, side: list.seat, card, who, actions: list.items };
        for (const isCompact of [false, true])
          assertReachable(routesTo({ steps, expand }, list, { ...position, isCompact }));
        if (list.seat === game.seat) assertPromptIsTrue(prompt(position), list.items);
        for (const { type } of list.items) seen.add(type);
      }
      const { items, version, seat } = lists.find((list) => list.seat === game.seat);
      chance = (chance * 48_271) % 2_147_483_647;
      // Withdrawals would end the war before most abilities came up.
      const plays = items.filter(({ type }) => type !== "withdraw");
      const body = { version, seat, action: plays[chance % plays.length] };
      game = await call("POST", `${path}/actions`, { user, body });
    }
    assert.deepEqual(
      types.split(" ").filter((type) => !seen.has(type)),
      [],
    );
  });
}
