// Working together on a game, its fields, and searching by them.

import assert from "node:assert/strict";
import { press } from "./support/editor.js";
import { call, journey, register } from "./support/harness.js";

const SHEET = `name,type,number,faction,notes
Smuggler's Lugger,unit,10,coral,too cheap
Anchor,relic,9,deep,
Kraken,unit,2,deep,
`;

async function publishGame(user, id, visibility) {
  const attributes = { faction: "text", notes: "text" };
  const system = {
    name: id,
    visibility,
    zones: ["main"],
    types: { unit: "main", relic: "main" },
    attributes,
  };
  await call("PUT", `/systems/${id}`, { user, body: system });
  await call("PUT", `/systems/${id}/sets/core`, { user, body: SHEET });
  const rules = [{ kind: "forbid", code: "no_relics", of: "t:relic" }];
  await call("PUT", `/formats/${id}.open`, { user, body: { system: id, name: "Open", visibility, rules } });
}

const memberRow = (page, name) =>
  page.getByRole("region", { name: "Members" }).getByRole("listitem").filter({ hasText: name });

journey("a member is added, edits the fields, and takes the game over", async ({ visit, expectRefusal }) => {
  const alice = await register("alice");
  const bob = await register("bob");
  await publishGame(alice, "reef", "private");
  const owner = await visit("/designer/systems/reef", { user: alice });
  expectRefusal(404, /members\/nobody/);
  await owner.getByLabel("Username").fill("nobody");
  await press(owner, "Add the member");
  await owner.getByText("There is no such user.").waitFor();
  await owner.getByLabel("Username").fill("Bob");
  await press(owner, "Add the member");
  await memberRow(owner, "bob").getByText("Reader", { exact: true }).waitFor();

  const member = await visit("/cards/reef.kraken", { user: bob });
  const picture = member.getByRole("img", { name: "Kraken" }).and(member.locator("[src^='blob:']"));
  await picture.first().waitFor();

  await press(owner, "Make a maintainer");
  await press(owner, "Hand it on");
  await press(owner, "Offer it");
  await owner.getByText("Offered ownership").waitFor();

  await member.goto("/designer");
  await member.getByRole("region", { name: "Your games" }).getByRole("link", { name: "reef" }).click();
  await member.getByRole("link", { name: "Edit the game" }).click();
  const faction = member.getByRole("group", { name: "Attribute 1" });
  await faction.getByText("Options").click();
  await faction.getByLabel("Label").fill("House");
  await faction.getByLabel("Search aliases").fill("F, h");
  const notes = member.getByRole("group", { name: "Attribute 2" });
  await notes.getByText("Options").click();
  await notes.getByLabel("Private").check();
  await press(member, "Save the game");
  await press(member, "Become its owner");
  await memberRow(member, "alice").getByText("Maintainer", { exact: true }).waitFor();
  const { owner: name, fields } = await call("GET", "/systems/reef", { user: alice });
  assert.equal(name, "bob");
  assert.deepEqual(fields, { faction: { label: "House", aliases: ["f", "h"] }, notes: { private: true } });

  await call("PATCH", "/systems/reef", { user: bob, body: { visibility: "public" } });
  await call("PUT", "/formats/casual", { user: bob, body: { system: "reef", name: "Casual", rules: [] } });
  await publishGame(alice, "shoal", "private");
  expectRefusal(422, /formats\/casual/);
  await owner.goto("/designer/systems/shoal/format");
  await owner.getByLabel("Name").fill("Casual");
  await press(owner, "Save the format");
  await owner.getByRole("link", { name: "Edit Casual" }).waitFor();
  assert.equal((await call("GET", "/formats/shoal.casual", { user: alice })).name, "Casual");
});

journey(
  "cards are filtered and sorted, and a deck outlasts its game's hiding",
  async ({ visit, expectRefusal }) => {
    const designer = await register();
    const player = await register();
    await publishGame(designer, "tide", "public");
    const page = await visit("/cards?system=tide&view=list", { user: player });
    const names = () => page.getByRole("list", { name: "Cards found" }).getByRole("link").allTextContents();
    await page.getByLabel("Sort").selectOption("By set and number");
    await press(page, "Filters");
    await page.getByLabel("Faction").selectOption("deep (2)");
    await page.waitForURL(/by\.faction=deep/);
    await page.reload();
    await page.getByText("2 cards").waitFor();
    assert.deepEqual(await names(), ["Kraken", "Anchor"]);

    await page.goto("/build?format=tide.open");
    const chips = page.getByRole("group", { name: "Card type" }).getByRole("button");
    await page.getByRole("button", { name: "Add Kraken" }).waitFor();
    assert.deepEqual(await chips.allTextContents(), ["All", "Unit"]);
    await page.getByLabel("Legal only").uncheck();
    await chips.getByText("Relic").waitFor();

    const body = { name: "Kept", format: "tide.open", cards: [{ card: "tide.kraken", count: 2 }] };
    const deck = await call("POST", "/decks", { user: player, body });
    // The editor may still be loading pictures, which the hidden game would refuse.
    await page.goto("about:blank");
    await call("PATCH", "/systems/tide", { user: designer, body: { visibility: "private" } });
    expectRefusal(404, /\/(systems|formats)\/tide/);
    await page.goto("/decks?shelf=mine");
    await page.getByRole("link", { name: deck.name }).click();
    await page.getByText("is now private").waitFor();
    await page.getByRole("button", { name: "Kraken" }).waitFor();
    await press(page, "Export");
    assert.match(await page.getByLabel("Exported deck").inputValue(), /2 Kraken/);
  },
);
