// Slips of the hand and failures of the network at a table.

import assert from "node:assert/strict";
import { call, enterCredentials, journey, register, slowJourney, useFakeClock } from "../support/harness.js";
import { createGame, gameOn, move, playFaceDown, press, prompted, startWar } from "./support.js";

const pickCard = (page, name = "") =>
  page
    .getByRole("button", { name: new RegExp(`^Pick ${name}`) })
    .first()
    .click();

async function gameWithAmbush(user) {
  for (let seed = 1; ; seed++) {
    const game = await createGame(user, { system: "air-land-sea", seats: [{}, {}], seed });
    if (game.view.players[game.seat].hand.includes("air-land-sea.ambush")) return game;
  }
}

journey("a double click makes one move, and Enter twice withdraws nobody", async ({ visit }) => {
  const user = await register();
  const game = await gameWithAmbush(user);
  const page = await visit(`/games/${game.id}`, { user });
  await page.getByRole("button", { name: "Withdraw…" }).focus();
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keyboard.press("Enter");
  await prompted(page, "Give up this battle?");
  await page.keyboard.press("Escape");

  await pickCard(page, "Ambush");
  const { x, y, width } = await page.getByRole("button", { name: "Face up in Land" }).boundingBox();
  await page.mouse.move(x + width / 2, y + 5);
  await page.mouse.down();
  await page.mouse.up();
  // The second click lands on Ambush itself, which may now be flipped.
  await page.getByRole("button", { name: /^Flip Ambush/ }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.locator(".stage:not([aria-busy])").waitFor();
  assert.equal((await gameOn(page, user)).version, game.version + 1);
});

journey("a marine is spent on no cannon only after a warning", async ({ visit }) => {
  const user = await register();
  const game = await createGame(user, {
    system: "clear-the-decks",
    options: { ship: "brig" },
    seats: [{}],
    seed: 8,
  });
  const page = await visit(`/games/${game.id}`, { user });
  await pickCard(page, "Marine Private");
  await prompted(page, "No cannon needs Marine Private now");
  await page.keyboard.press("Escape");

  // Turns pass until a boarder gives the marine a cannon to help.
  const isMarine = ({ card }) => card?.endsWith(".marine-private");
  const isHelp = (action) => isMarine(action) && action.cannon != null;
  while (!(await call("GET", `/games/${game.id}/actions`, { user })).items.some(isHelp))
    await move(
      user,
      game.id,
      (actions) =>
        actions.find(({ type }) => type === "end_turn") ?? actions.find((action) => !isMarine(action)),
    );
  await page.reload();
  await pickCard(page, "Marine Private");
  await prompted(page, "Pick a cannon for Marine Private.");
  await press(page, "On no cannon…");
  await prompted(page, "would be spent without helping a cannon");
  await press(page, "Spend Marine Private anyway");
  await page.getByText("Marine used").waitFor();
});

journey("a hung move says so and can be made again, and a hung answer stops nothing", async ({ visit }) => {
  const { id, first, second } = await startWar(await register(), await register());
  const page = await visit(`/games/${id}`, { user: first });
  await useFakeClock(page);
  const play = async () => {
    await pickCard(page);
    await press(page, "Face down in Air");
  };
  await prompted(page, "Pick a card");
  await page.route("**/actions", () => {}, { times: 1 });
  await play();
  await prompted(page, "Sending your move…");
  await page.clock.fastForward(21_000);
  await page.getByText("The server did not answer in time.").waitFor();

  // From here on no timer runs out, so only the stream can free the table.
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
  await page.route("**/actions", (route) => route.fetch(), { times: 1 });
  await play();
  await prompted(page, "Waiting for");
  await playFaceDown(second, id);
  await pickCard(page);
  await prompted(page, "which way up?");
});

journey("resigning works although the game has moved on", async ({ visit }) => {
  const { id, first, second } = await startWar(await register(), await register());
  const page = await visit(`/games/${id}`, { user: second });
  await page.route("**/actions", (route) => playFaceDown(first, id).then(() => route.continue()), {
    times: 1,
  });
  await press(page, "Resign");
  await page.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
  await page.getByRole("heading", { name: "Defeat" }).waitFor();
});

journey("a player whose sign-in ends is told, and is no spectator", async ({ visit, expectRefusal }) => {
  const { id, first } = await startWar(await register(), await register(), { visibility: "public" });
  const page = await visit(`/games/${id}`, { user: first });
  await prompted(page, "Pick a card");
  expectRefusal(401, /\/api\//);
  await call("POST", "/auth/logout", { user: first, body: {} });
  await page.getByText("A game goes on meanwhile, and so does its clock.").waitFor();
  await press(page, "Sign in or register");
  await enterCredentials(page, first.username);
  await prompted(page, "Pick a card");
});

slowJourney("eight tabs of games all follow their games, and leave the app usable", async ({ visit }) => {
  const host = await register();
  const guest = await register();
  const home = await visit("/", { user: host });
  const tabs = [];
  for (let count = 0; count < 8; count++) {
    const { id, first } = await startWar(host, guest);
    if (first === host) await playFaceDown(host, id);
    const page = await home.context().newPage();
    await page.goto(`/games/${id}`);
    await prompted(page, "Waiting for");
    tabs.push({ id, page });
  }
  for (const { id } of tabs) await playFaceDown(guest, id);
  for (const { page } of tabs) await prompted(page, "Pick a card");

  const [{ page: oldest }] = tabs;
  await pickCard(oldest);
  await press(oldest, "Face down in Sea");
  await prompted(oldest, "Waiting for");
  await home.goto("/decks/ensign-iron-wall");
  await home.getByRole("heading", { name: "Iron Wall" }).waitFor();
});
