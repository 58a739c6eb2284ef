// Opening, joining and reopening a table: each does what was asked, with the deck that was meant.

import assert from "node:assert/strict";
import { call, enterCredentials, journey, register } from "../support/harness.js";
import { copyOfStarter, createGame, gameOn, loseAnswer, press, resign, startWar } from "./support.js";

const board = (page) => page.getByRole("group", { name: "Board" }).waitFor();
const ownDeck = (page) => page.getByLabel("Your deck", { exact: true });
const deckPlayed = ({ seats, seat }) => seats[seat].deck.id;

journey("a private table stays private, and a retry opens only one", async ({ visit, expectRefusal }) => {
  const user = await register();
  const page = await visit("/play", { user });
  for (const holder of ["open", "me", "open"])
    await page.getByLabel("Opponent", { exact: true }).selectOption(holder);
  expectRefusal(0, /\/games$/);
  await loseAnswer(page, "**/api/v1/games");
  await press(page, "Start the game");
  await page.getByText("The server cannot be reached.").waitFor();
  await press(page, "Start the game");
  await page.getByRole("heading", { name: "Waiting for players" }).waitFor();
  const { items } = await call("GET", "/games?mine=true", { user });
  assert.deepEqual(
    items.map(({ visibility }) => visibility),
    ["private"],
  );
});

journey("each format preselects a deck of its own, and keeps one that was chosen", async ({ visit }) => {
  const user = await register();
  const ensign = await copyOfStarter(user, "ensign-wolf-pack");
  const captain = await copyOfStarter(user, "captain-home-fleet");
  const page = await visit("/play", { user });
  const chooseFormat = async (format) => {
    const before = await ownDeck(page).elementHandle();
    await page.getByLabel("Format").selectOption(format);
    await before.waitForElementState("hidden");
    return [await ownDeck(page).inputValue(), await page.getByLabel("Opponent's deck").inputValue()];
  };
  assert.equal(await ownDeck(page).inputValue(), ensign.id);
  const [own, opposing] = await chooseFormat("captain");
  assert.equal(own, captain.id);
  assert.match(opposing, /^captain-/);
  assert.equal((await chooseFormat("ensign"))[0], ensign.id);
  await ownDeck(page).selectOption("ensign-iron-wall");
  assert.equal((await chooseFormat("commander"))[0], "ensign-iron-wall");
});

journey("a visitor signs in before choosing the deck for a seat", async ({ visit }) => {
  const guest = await register();
  const deck = await copyOfStarter(guest, "ensign-wolf-pack");
  const seats = [{ deck: "ensign-iron-wall" }, { open: true }];
  const { id } = await createGame(await register(), { system: "naval", visibility: "public", seats });
  const page = await visit(`/games/${id}`);
  await press(page, "Sign in to take a seat");
  await enterCredentials(page, guest.username);
  assert.equal(await ownDeck(page).inputValue(), deck.id);
  assert.equal((await gameOn(page, guest)).status, "waiting");
  await press(page, "Take a seat");
  await board(page);
  assert.equal(deckPlayed(await gameOn(page, guest)), deck.id);
});

journey("an illegal deck is offered with its reasons and a way to mend it", async ({ visit }) => {
  const user = await register();
  const deck = await copyOfStarter(user, "ensign-wolf-pack", {
    cards: [{ card: "naval.gun-punt", count: 2 }],
  });
  const seats = [{ deck: "ensign-iron-wall" }, { invite: user.username }];
  const { id } = await createGame(await register(), { system: "naval", seats });
  const page = await visit("/", { user });
  for (const path of [`/play?deck=${deck.id}`, `/playtest?deck=${deck.id}`, `/games/${id}`]) {
    await page.goto(path);
    if (path.startsWith("/games")) await ownDeck(page).selectOption(deck.id);
    await page.getByText("“My fleet” is not legal in Ensign.").waitFor();
    await page.getByText(deck.verdict.violations[0].message).waitFor();
    assert.equal(await ownDeck(page).evaluate((select) => select.validity.valid), false);
  }
  await page.getByRole("link", { name: "Mend it in the editor" }).click();
  await page.waitForURL(`**/decks/${deck.id}/edit`);
});

journey("a deck in an unlisted or archived fan format starts a game", async ({ visit }) => {
  const author = await register();
  const user = await register();
  const page = await visit("/", { user });
  for (const [name, visibility] of [
    ["hushed", "unlisted"],
    ["retired", "public"],
  ]) {
    const body = { system: "naval", name, extends: "ensign", visibility, rules: [] };
    const { id: format } = await call("PUT", `/formats/${name}`, { user: author, body });
    const deck = await copyOfStarter(user, "ensign-wolf-pack", { format });
    if (name === "retired")
      await call("PATCH", `/formats/${format}`, { user: author, body: { archived: true } });
    await page.goto("/play");
    await page.getByLabel("Format").selectOption(format);
    await ownDeck(page).locator(`option[value="${deck.id}"]:checked`).waitFor({ state: "attached" });
    await press(page, "Start the game");
    await board(page);
    const game = await gameOn(page, user);
    assert.deepEqual([game.format, deckPlayed(game)], [format, deck.id]);
  }
});

journey("a finished public game is listed for anyone to replay", async ({ visit }) => {
  const { id, first, second } = await startWar(await register(), await register(), { visibility: "public" });
  await resign(first, id);
  const page = await visit("/play");
  await page
    .getByRole("region", { name: "Replays of public games" })
    .getByRole("link", { name: `${second.username} won` })
    .click();
  await press(page, "Replay");
  await page.getByRole("slider", { name: "Replay" }).waitFor();
});

journey("a rematch starts from the last deck, or asks for another", async ({ visit, expectRefusal }) => {
  const host = await register();
  const guest = await register();
  const hostDeck = await copyOfStarter(host, "ensign-iron-wall");
  const guestDeck = await copyOfStarter(guest, "ensign-wolf-pack");
  await copyOfStarter(guest, "ensign-iron-wall", { name: "A newer deck" });
  const seats = [{ deck: hostDeck.id }, { invite: guest.username }];
  const { id } = await createGame(host, { system: "naval", seats });
  await call("POST", `/games/${id}/join`, { user: guest, body: { deck: guestDeck.id } });
  await resign(host, id);
  await call("DELETE", `/decks/${hostDeck.id}`, { user: host });

  const page = await visit(`/games/${id}`, { user: host });
  for (const status of [404, 422]) expectRefusal(status, /\/rematch/);
  await press(page, "Rematch");
  await page.getByText("“My fleet” can no longer be found.").waitFor();
  await ownDeck(page).selectOption("ensign-wolf-pack");
  await press(page, "Start the rematch");
  await page.getByRole("heading", { name: "Rematch: waiting for players" }).waitFor();

  const other = await visit(page.url(), { user: guest });
  assert.equal(await ownDeck(other).inputValue(), guestDeck.id);
  await press(other, "Take a seat");
  await board(page);
  assert.equal(deckPlayed(await gameOn(page, host)), "ensign-wolf-pack");
});
