// Plays duels: node duel-players.cjs ADDRESS GAMES_AT_ONCE SECONDS
// Prints one line once it has warmed up, and one with the milliseconds of each move from then on.
const { setTimeout: sleep } = require("node:timers/promises");
const { LobbyClient } = require("boardgame.io/client");
const { io } = require("socket.io-client");

const [address, atOnce, seconds] = process.argv.slice(2);
const lobby = new LobbyClient({ server: `http://${address}` });
/** @type {number[]} */
const waits = [];

/**
 * The second argument of a socket's next message of a kind.
 * @param {import("socket.io-client").Socket} socket
 * @param {string} kind
 * @returns {Promise<any>}
 */
const next = (socket, kind) => new Promise((resolve) => socket.once(kind, (_, message) => resolve(message)));

/** @param {import("socket.io-client").Socket[]} sockets One for each seat. */
async function playOneGame(sockets) {
  const { matchID } = await lobby.createMatch("duel", { numPlayers: 2 });
  const keys = [];
  let state;
  for (const [seat, socket] of sockets.entries()) {
    const joined = await lobby.joinMatch("duel", matchID, { playerID: `${seat}`, playerName: `${seat}` });
    keys.push(joined.playerCredentials);
    ({ state } = await next(socket.emit("sync", matchID, `${seat}`, keys[seat], 2), "sync"));
  }
  while (!state.ctx.gameover) {
    const [seat, version, start] = [state.ctx.currentPlayer, state._stateID, performance.now()];
    const payload = { type: "play", args: [0], playerID: seat, credentials: keys[seat] };
    sockets[seat].emit("update", { type: "MAKE_MOVE", payload }, version, matchID, seat);
    [state] = await Promise.all(sockets.map((socket) => next(socket, "update")));
    if (state._stateID !== version + 1) throw new Error("A move was not made.");
    waits.push(performance.now() - start);
  }
}

async function keepPlaying() {
  const connect = () => io(`http://${address}/duel`, { transports: ["websocket"], forceNew: true });
  const sockets = [connect(), connect()];
  for (;;) await playOneGame(sockets);
}

async function measure() {
  for (let table = 0; table < Number(atOnce); table++) keepPlaying();
  await sleep(3000);
  waits.length = 0;
  process.stdout.write("warm\n");
  await sleep(Number(seconds) * 1000);
  process.stdout.write(`${JSON.stringify(waits.map((wait) => +wait.toFixed(1)))}\n`, () => process.exit());
}

measure();
