import assert from "node:assert/strict";
import { chooseFromMenu } from "../support/editor.js";
import { call, journey, mainJourney, register } from "../support/harness.js";
import {
  card,
  choose,
  drag,
  finger,
  hand,
  logged,
  pile,
  pointOf,
  SHEET,
  startLanterns,
  surface,
} from "./open-table-support.js";
import { overflows, press } from "./support.js";

const namesIn = (within) =>
  within.locator(".card").evaluateAll((cards) => cards.map((card) => card.ariaLabel));

mainJourney(
  "a designer gets from a spreadsheet to a game with a friend, in a private system",
  async ({ visit, expectRefusal }) => {
    const [designer, friend] = [await register(), await register()];
    const host = await visit("/designer/sheet", { user: designer });
    await host
      .locator("input[type=file]")
      .setInputFiles({ name: "glimmer.csv", mimeType: "text/csv", buffer: Buffer.from(SHEET) });
    await press(host, "Create the game");
    await host.getByRole("link", { name: "Play this game" }).click();

    await press(host, "Make a deck for me");
    await host
      .getByLabel("Your deck")
      .getByRole("option", { name: "Quick deck" })
      .waitFor({ state: "attached" });
    await host.getByLabel("Opponent's username").fill(friend.username);
    expectRefusal(422, /\/games$/);
    await press(host, "Start the game");
    await press(host, "Add and invite");
    await host.getByRole("heading", { name: "Waiting for players" }).waitFor();

    const guest = await visit("/play", { user: friend });
    await guest.getByRole("link", { name: /Glimmer.*Join/ }).click();
    await press(guest, "Make a deck for me");
    await guest
      .getByLabel("Your deck")
      .getByRole("option", { name: "Quick deck" })
      .waitFor({ state: "attached" });
    await press(guest, "Take a seat");
    await press(guest, "Draw");
    await logged(host, `${friend.username} draws a card.`);
    await hand(guest).locator("img[src]").waitFor();

    // One click starts again with a card that has just been changed.
    const firstGame = host.url();
    await call("PUT", "/systems/glimmer/sets/core", {
      user: designer,
      body: SHEET.replace("Spark,Trick,1", "Spark,Trick,7"),
    });
    await press(host, "More actions");
    await choose(host, "Restart with the latest cards");
    await press(guest, "Agree");
    for (const page of [host, guest]) {
      await page.waitForURL((url) => url.href !== firstGame);
      await pile(page, /^Main, 7 cards/).waitFor();
    }
    const { items } = await call("GET", `${new URL(guest.url()).pathname}/cards?ids=glimmer.spark`, {
      user: friend,
    });
    assert.equal(items[0].attributes.cost, 7);

    const [deck] = (await call("GET", "/decks?mine=true", { user: designer })).items;
    await host.goto(`/decks/${deck.id}/edit`);
    await chooseFromMenu(host, "Play");
    await host.waitForURL(`/play?deck=${deck.id}`);
  },
);

journey("two players play a whole game with the mouse and the keyboard", async ({ visit }) => {
  const users = [await register(), await register()];
  const [ann, ben] = users;
  const game = await startLanterns(users, { copies: 1, table: { opening_hand: 3 } });
  const [anns, bens] = [await visit(game, { user: ann }), await visit(game, { user: ben })];
  const own = surface(anns, ann);
  const seen = surface(bens, ann);

  // The move shows while the server has not even been told of it.
  let send;
  const held = new Promise((resolve) => (send = resolve));
  await anns.route("**/actions", (route) => held.then(() => route.continue()), { times: 1 });
  await drag(anns, await pointOf(card(hand(anns), "Glass Golem")), await pointOf(own, 0.5, 0.2));
  await card(own, "Glass Golem").hover();
  await anns.keyboard.press("t");
  await card(own, "Glass Golem, sideways").waitFor();
  assert.deepEqual(await namesIn(seen), []);
  send();
  const golem = await pointOf(card(seen, "Glass Golem, sideways"));
  assert.ok(golem.y > (await pointOf(seen)).y, "Her front row faces him.");

  await card(hand(anns), "Lamplighter").click({ button: "right" });
  await choose(anns, "Play face down");
  await card(seen, "Face-down card").waitFor();
  await card(hand(anns), "Brass Lantern").dblclick();
  await card(own, "Brass Lantern").click();
  await anns.keyboard.press("a");
  await card(own, "Glass Golem").click();
  await card(seen, "Brass Lantern, attached").waitFor({ state: "attached" });
  await drag(anns, await pointOf(pile(anns, /^Warden/)), await pointOf(own, 0.8, 0.8));
  await card(own, "Sleeping Warden").hover();
  await anns.keyboard.press("b");
  await card(seen, "Waking Warden").waitFor();

  // She puts the third card of her deck on top, and he learns only that she did.
  await anns.keyboard.press("l");
  await anns.getByRole("dialog").getByLabel("Cards").press("Enter");
  const viewer = anns.getByRole("region", { name: "Deck" });
  await drag(anns, await pointOf(card(viewer, "Spark")), await pointOf(card(viewer, "Moth Swarm"), 0.1));
  await logged(bens, "puts a card on top of their deck pile");
  await viewer.getByRole("button", { name: "Close", exact: true }).click();
  await logged(anns, "stops looking");
  await anns.keyboard.press("d");
  await card(hand(anns), "Spark").waitFor();
  await logged(bens, `${ann.username} draws a card.`);
  assert.doesNotMatch(await bens.locator(".game-log").innerText(), /Spark/);

  await anns.keyboard.press("z");
  await bens.getByText(`to take back: “${ann.username} draws a card.”`).waitFor();
  await press(bens, "Agree");
  await card(hand(anns), "Spark").waitFor({ state: "detached" });
  await press(anns, "End turn");

  await bens.getByRole("button", { name: "Dusk" }).click();
  await bens
    .getByRole("region", { name: ann.username })
    .getByRole("button", { name: "One less Light" })
    .click();
  await anns.getByRole("button", { name: "Light: 19" }).waitFor();
  await bens.keyboard.press("k");
  await bens.getByLabel("Name").fill("wisp");
  await bens.getByLabel("How many").fill("2");
  await bens.keyboard.press("Enter");
  const his = surface(bens, ben);
  await card(his, "Wisp, token").nth(1).waitFor();
  await drag(bens, await pointOf(his, 0.9, 0.95), await pointOf(his, 0.01, 0.05));
  await press(bens, "+1 counter");
  await card(surface(anns, ben), "Wisp, token, 1 counter").nth(1).waitFor();
  await drag(bens, await pointOf(card(his, "Wisp").first()), await pointOf(pile(bens, /^Discard/)));
  await logged(anns, "removes tokens: 2 × Wisp");

  await bens.getByLabel("Chat").fill("<b>dd</b> good game");
  await bens.keyboard.press("Enter");
  await logged(anns, `${ben.username}: <b>dd</b> good game`);
  assert.equal((await namesIn(hand(bens))).length, 3, "Typing presses no shortcut.");

  await press(anns, "More actions");
  await choose(anns, "End the game…");
  await anns.getByRole("checkbox", { name: ben.username }).check();
  await press(anns, "OK");
  await press(bens, "Agree");
  await bens.getByRole("heading", { name: "Victory" }).waitFor();
  await press(bens, "Replay");
  await card(seen, "Glass Golem").waitFor({ state: "detached" });
  await press(bens, "Next move");
  await card(seen, /^Glass Golem$/).waitFor();
});

journey("one person sets a table up, and plays every seat of it by touch on a phone", async ({ visit }) => {
  const user = await register();
  const first = await startLanterns([user, user]);
  const system = `lanterns-${user.username}`;
  const phone = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
  const page = await visit(`/designer/systems/${system}/table`, { user, ...phone });
  await page.getByLabel("Opening hand").fill("4");
  await press(page, "Add a pile");
  await page.getByRole("group", { name: "Pile 1" }).getByLabel("Name").fill("Market");
  await page.getByRole("group", { name: "Pile 1" }).getByLabel("One for all players").check();
  await press(page, "Save the table");
  await page.getByRole("link", { name: "The table" }).waitFor();

  await page.goto(first);
  await page.getByRole("button", { name: "More actions" }).tap();
  await choose(page, "Restart with the latest cards");
  await pile(page, /^Shared Market/).waitFor();
  assert.equal(await overflows(page), false);

  const touch = await finger(page);
  const own = page.getByRole("group", { name: `${user.username} (seat 0): table` });
  await touch.drag(await pointOf(hand(page).locator(".card").last()), await pointOf(own));
  await touch.holdUntil(await pointOf(card(own, "Glass Golem")), page.getByRole("menu"));
  await page.getByRole("menuitem", { name: "To shared market" }).tap();
  await pile(page, /^Shared Market, 1 card/).waitFor();

  await card(hand(page), "Brass Lantern").first().tap();
  await card(hand(page), "Glass Golem").tap();
  await page.getByRole("button", { name: "Play", exact: true }).tap();
  await logged(page, "plays Brass Lantern and Glass Golem from their hand");
  await page.getByRole("button", { name: "End turn" }).tap();
  await page.getByRole("button", { name: "Seat 1", pressed: true }).waitFor();
  assert.equal((await namesIn(hand(page))).length, 4);
});
