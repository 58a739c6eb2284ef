// The editor under a format with an anchor and a budget.

import assert from "node:assert/strict";
import { deckList, enter, holds, press } from "./support/editor.js";
import { publishFormat, publishGuilds } from "./support/guilds.js";
import { call, journey, mainJourney, register } from "./support/harness.js";

const found = (page) => page.getByRole("list", { name: "Cards found" });
const offerOf = (page, name) =>
  found(page)
    .getByRole("listitem")
    .filter({ has: page.getByRole("button", { name: `Add ${name}`, exact: true }) });
const meter = (page, name, reading) => page.getByRole("meter", { name }).getByText(reading, { exact: true });

async function guilds(id) {
  const user = await register();
  await publishGuilds(user, id);
  await publishFormat(user, id);
  return user;
}

mainJourney(
  "the editor starts with the leader, and then offers what the deck may take, at its cost",
  async ({ visit }) => {
    await guilds("guilds");
    const page = await visit("/build?format=guilds");
    await page.getByRole("heading", { name: "Choose your leader" }).waitFor();
    await page.getByText("2 cards", { exact: true }).waitFor();
    await press(page, "Add Mira the Smith");
    await offerOf(page, "Owl").getByText("Influence 3").waitFor();
    assert.equal(await offerOf(page, "Anvil").getByText("Influence").count(), 0);
    assert.equal(await offerOf(page, "Tower Oath").count(), 0);

    await press(page, "Add Owl");
    await meter(page, "Influence", "3 / up to 4").waitFor();
    await deckList(page).getByTitle("Influence: 3").waitFor();
    await offerOf(page, "Owl").getByTitle("Influence: 3, which is more than is left").waitFor();
    await enter(page, "tower oath");
    await page.getByText("No card that this deck can take matches").waitFor();
    await press(page, "Include cards that the deck cannot take");
    await offerOf(page, "Tower Oath").waitFor();
    await page.getByLabel("Legal only").check();

    // Another leader turns the costs and the candidates round, however fast the names are typed.
    await press(page, "One less Mira the Smith");
    await page.getByRole("heading", { name: "Choose your leader" }).waitFor();
    await enter(page, "odo");
    await enter(page, "tower o");
    await enter(page, "3x anvil");
    await holds(page, "Tower Oath", 1);
    await meter(page, "Influence", "3 / up to 6").waitFor();
    await meter(page, "Main", "5 / 4 or 6").waitFor();
    assert.ok(await deckList(page).evaluate((pane) => pane.scrollWidth <= pane.clientWidth));
  },
);

journey("a repair keeps the leader and the cards that the user chooses", async ({ visit }) => {
  const user = await guilds("keep");
  const counts = { "mira-the-smith": 1, owl: 1, scroll: 2, anvil: 2 };
  const cards = Object.entries(counts).map(([slug, count]) => ({ card: `keep.${slug}`, count }));
  const { id } = await call("POST", "/decks", { user, body: { name: "Over", format: "keep", cards } });
  const page = await visit(`/decks/${id}/edit`, { user });
  await meter(page, "Influence", "5 / up to 4").waitFor();

  // One card too many and one influence over: either the owl or a scroll must go.
  await page.getByText("Choose cards to keep").click();
  const keep = page.getByRole("group", { name: "Cards to keep" });
  await keep.getByLabel("Owl").check();
  await keep.getByLabel("Mira the Smith").check();
  await press(page, "Repair the deck");
  await holds(page, "Scroll", 1);
  await press(page, "Repair again, keeping Scroll");
  await page.getByText("No way was found to make this list legal and keep").waitFor();
  await keep.getByLabel("Owl").uncheck();
  await keep.getByLabel("Mira the Smith").uncheck();
  await press(page, "Repair the deck");
  await holds(page, "Owl", 0);
  await holds(page, "Scroll", 2);
  await holds(page, "Mira the Smith", 1);
  await page.getByRole("heading", { name: "Legal in Standard", exact: true }).waitFor();
});

journey("a limit for each value has a few meters, and a card's own rule is named", async ({ visit }) => {
  const user = await register();
  await publishGuilds(user, "each");
  const deck_rules = [{ kind: "forbid", code: "no_owls", of: "id:owl" }];
  const sheet = JSON.stringify([{ name: "Hermit", type: "leader", deck_rules }]);
  await call("PUT", "/systems/each/sets/more", { user, body: sheet });
  const rules = [{ kind: "count", code: "stock", of: "zone:main", per: "name", max: 2 }];
  await publishFormat(user, "each", { rules });
  const counts = { hermit: 1, anvil: 1, "iron-ward": 1, "iron-warden": 1, scroll: 3, owl: 2 };
  const cards = Object.entries(counts).map(([slug, count]) => ({ card: `each.${slug}`, count }));
  const { id } = await call("POST", "/decks", { user, body: { name: "Each", format: "each", cards } });
  const page = await visit(`/decks/${id}/edit`, { user });
  await meter(page, "Stock: Scroll", "3 / up to 2").waitFor();
  await meter(page, "Stock: Owl", "2 / up to 2").waitFor();
  assert.equal(await page.getByRole("meter", { name: "Stock" }).count(), 3);
  await page
    .getByRole("listitem")
    .filter({ hasText: "Owl: not allowed" })
    .getByText("Rule 1 of Hermit")
    .waitFor();
});
