// A table and a record show what is so.

import assert from "node:assert/strict";
import { call, journey, register } from "../support/harness.js";
import { copyOfStarter, createGame, move, press, prompted, resign, startWar } from "./support.js";

const HOUR_MS = 3_600_000;

journey("the clock follows the server's time, whatever the device's is", async ({ visit }) => {
  const { id, first } = await startWar(await register(), await register(), { turn_seconds: 600 });
  const page = await visit("/designer", { user: first });
  await page.clock.setSystemTime(Date.now() - HOUR_MS);
  await page.goto(`/games/${id}`);
  const timer = page.getByRole("timer");
  await timer.waitFor();
  assert.match(await timer.textContent(), /^[7-9]:\d\d$/);

  const before = await timer.textContent();
  await page.clock.setSystemTime(Date.now() - 2 * HOUR_MS);
  await timer.filter({ hasNotText: before }).waitFor();
  assert.match(await timer.textContent(), /^[7-9]:\d\d$/);
});

journey("a table and its replay show a card as it was before an erratum", async ({ visit }) => {
  const user = await register();
  const publish = (name) =>
    call("PUT", "/systems/naval/sets/reef", {
      user,
      body: `id,name,type,rank,attack,defense,movement,arrows\nkraken,${name},ship,1,5,5,1,n\n`,
    });
  const set = await publish("Kraken");
  const rules = { system: "naval", name: "Reef", extends: "ensign", sets: [set.id], rules: [] };
  const format = await call("PUT", "/formats/reef", { user, body: rules });
  const { cards } = await call("GET", "/decks/ensign-wolf-pack");
  const kraken = `naval.${user.username}~kraken`;
  const deck = await copyOfStarter(user, "ensign-wolf-pack", {
    format: format.id,
    cards: [...cards, { card: kraken, count: 3 }],
  });
  const setup = { system: "naval", format: format.id, seats: [{ deck: deck.id }, { bot: "random" }] };
  let game;
  for (let seed = 1; !game?.view.players[0].hand.includes(kraken); seed++)
    game = await createGame(user, { ...setup, seed });
  await publish("Minnow");

  const page = await visit(`/games/${game.id}`, { user });
  // The page may not fetch an object URL, so the pictures are read as they are made.
  await page.addInitScript(() => {
    const create = URL.createObjectURL;
    window.pictures = new Map();
    URL.createObjectURL = (blob) => {
      const url = create(blob);
      window.pictures.set(url, blob);
      return url;
    };
  });
  const assertPinned = async () => {
    const picture = page.getByRole("group", { name: "Your hand" }).locator("img[alt=Kraken][src]");
    const drawing = await picture.evaluate((image) => window.pictures.get(image.src).text());
    assert.match(drawing, /Kraken/);
    assert.doesNotMatch(drawing + (await page.content()), /Minnow/);
  };
  await page.reload();
  await assertPinned();
  await resign(user, game.id);
  await page.reload();
  await press(page, "Replay");
  await prompted(page, "Move 0 of");
  await assertPinned();
});

journey("a deck's record keeps strangers' games and bot games apart", async ({ visit }) => {
  const owner = await register();
  const stranger = await register();
  const deck = await copyOfStarter(owner, "ensign-wolf-pack", { visibility: "public" });
  const botGame = await createGame(owner, { system: "naval", seats: [{ deck: deck.id }, { bot: "random" }] });
  await resign(owner, botGame.id);
  const seats = [{ deck: deck.id }, { invite: owner.username }];
  const { id } = await createGame(stranger, { system: "naval", seats });
  await call("POST", `/games/${id}/join`, { user: owner, body: { deck: "ensign-iron-wall" } });
  await resign(owner, id);

  const page = await visit(`/decks/${deck.id}?view=list`, { user: owner });
  const parts = page.getByRole("group", { name: /against people|in bot games/ });
  await parts.first().waitFor();
  assert.deepEqual(await parts.allTextContents(), [
    "You in bot games: 1 gameWon 0Drawn 0Lost 1",
    "Other players against people: 1 gameWon 1Drawn 0Lost 0",
  ]);
});

journey("the naval table states its goal, and why a card cannot be played", async ({ visit }) => {
  const user = await register();
  const seats = [{ deck: "ensign-iron-wall" }, { deck: "ensign-wolf-pack" }];
  const { id } = await createGame(user, { system: "naval", seats, seed: 1 });
  const page = await visit(`/games/${id}`, { user });
  await page.locator(".goal", { hasText: "from 100 HP down to 0" }).waitFor();
  await page
    .getByRole("button", { name: /^Rank [2-5]:/ })
    .first()
    .click();
  await page
    .getByRole("dialog")
    .getByText(/^It costs [2-5] stars, and you have 1 ready\.$/)
    .waitFor();
  await page.keyboard.press("Escape");
  await press(page, "How to play");
  for (const name of ["Support craft", "Environment", "Bases"])
    await page.getByRole("dialog").getByRole("heading", { name }).waitFor();
});

journey("a misfired cannon does not read Ready", async ({ visit }) => {
  const user = await register();
  let game = await createGame(user, {
    system: "clear-the-decks",
    options: { ship: "brig" },
    seats: [{}],
    seed: 6,
  });
  while (!game.view.hindrances.includes("misfire")) game = await move(user, game.id, (actions) => actions[0]);
  const page = await visit(`/games/${game.id}`, { user });
  const { size } = game.view.players[0].cannon.find(({ this_turn }) => this_turn?.inactive);
  await page.getByRole("button", { name: `${size} pounder, Cannot fire` }).waitFor();
});
