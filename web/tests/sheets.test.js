// From a designer's own spreadsheet to a game, and from there to later sheets.

import assert from "node:assert/strict";
import { publishGame } from "./support/decks.js";
import { press } from "./support/editor.js";
import { call, enterCredentials, journey, register } from "./support/harness.js";

const choose = (page, name, text) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

const SHEET = `Oar Wars, draft 3
Title,Suit,Mana,Range,Effect,Junk,Notes
Oar,Gear,1,2,Row.,x,too cheap?
Cook,Crew,2,1-3,Feed.,y,
`;

journey(
  "a dropped spreadsheet becomes a searchable game, as the designer corrects it",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    const page = await visit("/designer");
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "oar_wars.csv"));
      return transfer;
    }, SHEET);
    await page.getByText("Drop a spreadsheet here").dispatchEvent("drop", { dataTransfer });
    await enterCredentials(page, user.username);
    await page.getByRole("heading", { name: "2 cards" }).waitFor();

    await page.getByLabel("Meaning of Suit").selectOption("Type");
    await page.getByRole("list", { name: "Card types" }).getByText("Crew").waitFor();
    await page.getByLabel("Meaning of Junk").selectOption("Leave it out");
    await page.getByLabel("Use of Junk").waitFor({ state: "detached" });
    await page.getByLabel("Meaning of Range").selectOption("Attribute: whole number");
    await page.getByLabel("Search name of Mana").fill("cost");
    expectRefusal(422, /\/sets\/core/);
    await press(page, "Create the game");
    await page.getByRole("table", { name: "Bad cells" }).getByText("1-3").waitFor();

    await page.getByLabel("Meaning of Range").selectOption("Attribute: text");
    await press(page, "Create the game");
    await page.getByRole("img", { name: "Cook" }).waitFor();
    const { items } = await call("GET", "/cards?system=oar-wars&q=type:gear+cost:1+text:row", { user });
    assert.deepEqual(
      items.map(({ name, attributes }) => [name, attributes]),
      [["Oar", { cost: 1, range: "2", notes: "too cheap?" }]],
    );
    assert.equal((await call("GET", "/systems/oar-wars", { user })).fields.notes.private, true);
    assert.equal((await call("GET", "/formats?system=oar-wars", { user })).items.length, 1);
  },
);

journey("a later sheet's new columns and types are added or mapped", async ({ visit, expectRefusal }) => {
  const user = await register();
  await publishGame(user, "later", "Later", [{ name: "Oar", type: "unit", cost: 1 }]);
  const page = await visit("/designer/systems/later/upload?set=core", { user });
  const sheet = "name,type,Price,Weight,Junk\nSweep,unit,1,,x\nGale,weather,3,4,y\n";
  expectRefusal(422, /\/sets\/core/);
  await choose(page, "core.csv", sheet);
  await page.getByLabel("Meaning of Price").selectOption("Read it as: Cost");
  await page.getByLabel("Meaning of Weight").selectOption("Add the attribute “weight”");
  await page.getByLabel("Add the card type “weather”").check();
  await press(page, "Apply, and check again");
  await page.getByRole("region", { name: "Dry run" }).getByText("Name: Oar → Sweep").waitFor();
  await press(page, "Publish");
  await page.getByRole("img", { name: "Gale" }).waitFor();
  assert.deepEqual((await call("GET", "/cards/later.gale")).attributes, { cost: 3, weight: 4 });
  const again = await call("PUT", "/systems/later/sets/core", { user, body: sheet });
  assert.deepEqual([again.unchanged, again.warnings], [2, []]);
});
