// Serves about the simplest card game that has hidden hands, from memory: play a card for damage, draw another.
process.env.NODE_ENV = "production";
const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

/** @typedef {{ life: number, hand: number[], deck: number[] }} Side */

/** @type {import("boardgame.io").Game<Record<string, Side>>} */
const duel = {
  name: "duel",
  disableUndo: true,
  turn: { maxMoves: 1 },
  setup({ random }) {
    const deal = () => {
      const deck = random.Shuffle(Array.from({ length: 40 }, (_, card) => card));
      return { life: 100, hand: deck.splice(0, 5), deck };
    };
    return { 0: deal(), 1: deal() };
  },
  moves: {
    play({ G, playerID }, /** @type {number} */ place) {
      const { hand, deck } = G[playerID];
      if (!(place in hand)) return INVALID_MOVE;
      G[1 - Number(playerID)].life -= 1 + (hand[place] % 5);
      hand.splice(place, 1, ...deck.splice(0, 1));
    },
  },
  endIf: ({ G }) => Object.values(G).some((side) => side.life <= 0),
  playerView({ G, playerID }) {
    const seen = Object.entries(G).map(([seat, { life, hand, deck }]) => [
      seat,
      { life, deck: deck.length, hand: seat === playerID ? hand : hand.length },
    ]);
    return Object.fromEntries(seen);
  },
};

// Given only a port, it would listen on every interface.
const port = /** @type {any} */ ({ host: "127.0.0.1", port: 0 });
Server({ games: [duel], origins: false })
  .run({ port })
  .then(({ appServer }) => {
    const address = /** @type {import("node:net").AddressInfo} */ (appServer.address());
    process.stdout.write(`http://127.0.0.1:${address.port}\n`);
  });
