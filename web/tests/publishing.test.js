// Sheets, a game's definition, and what the designer's pages explain.

import assert from "node:assert/strict";
import { publishGame } from "./support/decks.js";
import { holds, press } from "./support/editor.js";
import { admin, call, journey, register } from "./support/harness.js";

const choose = (page, ...parts) =>
  page.locator("input[type=file]").setInputFiles({
    name: "Core.csv",
    mimeType: "text/csv",
    buffer: Buffer.concat(parts.map((part) => Buffer.from(part))),
  });
const DRAGON_IN_WINDOWS_1251 = [0xc4, 0xf0, 0xe0, 0xea, 0xee, 0xed];
const unit = (id, name, cost = 1) => ({ id, name, type: "unit", cost });

journey(
  "a sheet and a deck list in another encoding are read as the user says",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    await publishGame(user, "skaz", "Skaz", [unit("oar", "Oar")]);
    expectRefusal(422, /\/sets\/core|\/decks\/import/);
    const page = await visit("/designer/systems/skaz/upload?set=core", { user });
    await choose(page, "name,type\n", DRAGON_IN_WINDOWS_1251, ",unit\n");
    const readsRight = page
      .getByRole("list", { name: "Encodings" })
      .getByRole("listitem")
      .filter({ hasText: "Дракон" });
    await readsRight.getByRole("button").click();
    await page.getByRole("region", { name: "Dry run" }).getByText("Дракон").waitFor();
    await press(page, "Publish");
    await page.getByRole("img", { name: "Дракон" }).waitFor();

    await page.goto("/build?format=skaz");
    await press(page, "Import");
    await choose(page, "2 ", DRAGON_IN_WINDOWS_1251);
    await readsRight.getByRole("button").click();
    await holds(page, "Дракон", 2);
  },
);

journey("an upload says what changes, and overwrites nothing unseen", async ({ visit, expectRefusal }) => {
  const user = await register();
  await publishGame(user, "rows", "Rows", [unit("1", "Mast"), unit("2", "Oar")]);
  const page = await visit("/designer/systems/rows/upload?set=core", { user });
  const report = page.getByRole("region", { name: "Dry run" });
  await choose(page, "id,name,type,cost\n1,Mast,unit,1\n2,Oar,unit,4\n");
  await report.getByRole("listitem").filter({ hasText: "Oar" }).getByText("Cost: 1 → 4").waitFor();

  const body = JSON.stringify([unit("1", "Mast"), unit("2", "Oar"), unit("9", "Sail")]);
  await call("PUT", "/systems/rows/sets/core", { user, body });
  expectRefusal(412, /\/sets\/core/);
  await press(page, "Publish");
  await page.getByText("This set was changed elsewhere").waitFor();
  await report.getByRole("group").filter({ hasText: "Withdrawn" }).getByText("Sail").waitFor();
  assert.equal((await call("GET", "/cards/rows.2")).attributes.cost, 1);

  expectRefusal(422, /\/sets\/core/);
  await choose(page, "id,name,type,cost\n1,Mast,unit,1\n2,Keel,unit,1\n3,Oar,unit,1\n");
  await page.getByRole("region", { name: "Moved names" }).getByText("Oar").waitFor();
  await press(page, "I mean to move them");
  await press(page, "Publish");
  await page.getByRole("img", { name: "Keel" }).waitFor();
  assert.equal((await call("GET", "/cards/rows.2")).name, "Keel");
});

journey(
  "a game's form outlasts Back and another edit, and tells what it breaks",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    await publishGame(user, "zones", "Zones", [unit("oar", "Oar")]);
    const cards = [{ card: "zones.oar", count: 1, zone: "side" }];
    await call("POST", "/decks", { user, body: { name: "Aside", format: "zones", cards } });
    await call("POST", "/decks", { user, body: { name: "Plain", format: "zones", cards: [] } });
    const page = await visit("/designer/systems/zones", { user });
    await page.getByRole("link", { name: "Edit the game" }).click();
    await page.getByLabel("Its zones").fill("main");
    await page.evaluate(() => history.back());
    await press(page.getByRole("dialog", { name: "Leave without saving?" }), "Cancel");

    await call("PATCH", "/systems/zones", { user, body: { description: "Theirs" } });
    expectRefusal(412, /\/systems\/zones/);
    await press(page, "Save the game");
    await press(page, "Merge both");
    await press(page, "Save the game");
    await page.getByText("Saving would make 1 saved deck illegal.").waitFor();
    await press(page, "Save anyway");
    await page.getByText("The game is saved.").waitFor();
    const { description, types } = await call("GET", "/systems/zones");
    assert.deepEqual([description, [types.unit].flat()], ["Theirs", ["main"]]);
  },
);

journey("an owner is told what others cannot see", async ({ visit }) => {
  const user = await register();
  await publishGame(user, "quiet", "Quiet", [unit("oar", "Oar")]);
  await call("PATCH", "/formats/quiet", { user, body: { visibility: "private" } });
  const page = await visit("/designer/systems/quiet", { user });
  await page.getByText("none of its formats is public").waitFor();

  const body = { name: "Rude", format: "ensign", visibility: "public", cards: [] };
  const deck = await call("POST", "/decks", { user, body });
  await admin("take-down", "system", "quiet");
  await admin("take-down", "deck", deck.id);
  await page.reload();
  await page.getByText("An admin has taken “Quiet” down.").waitFor();
  await page.goto(`/decks/${deck.id}`);
  await press(page, "Share");
  await page.getByRole("dialog").getByText("An admin has taken “Rude” down.").waitFor();
});

journey("a fan can copy an effect from the site onto a card", async ({ visit }) => {
  const user = await register();
  const page = await visit("/designer/systems/naval", { user });
  await page.getByRole("link", { name: "Card effects" }).click();
  await page.getByLabel("Effect or step").selectOption("Draw");
  const example = page.getByRole("article").filter({ hasText: "Action" }).first();
  const effects = JSON.parse(await example.locator("pre").textContent());
  const body = JSON.stringify([{ name: "Second Look", type: "action", rank: 1, effects }]);
  const { added } = await call("PUT", "/systems/naval/sets/mine", { user, body });
  const { text } = await call("GET", `/cards/${added[0]}`, { user });
  assert.equal(text, await example.locator(".prose").textContent());
});

journey("a card's picture follows an erratum without a reload", async ({ visit }) => {
  const user = await register();
  await publishGame(user, "errata", "Errata", [unit("oar", "Oar")]);
  const page = await visit("/cards?system=errata", { user });
  const pixels = () =>
    page.getByRole("img", { name: "Oar" }).evaluate(async (image) => {
      if (!image.naturalWidth) await new Promise((loaded) => image.addEventListener("load", loaded));
      const canvas = document.createElement("canvas");
      canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
      return canvas.toDataURL();
    });
  const before = await pixels();
  await page.getByRole("link", { name: "Design", exact: true }).click();
  await page.getByRole("link", { name: "Errata" }).click();
  await page.getByRole("link", { name: "Upload a new sheet" }).click();
  await choose(page, "id,name,type,cost\noar,Oar,unit,8\n");
  await press(page, "Publish");
  assert.ok((await pixels()) !== before);
});
