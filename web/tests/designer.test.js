import assert from "node:assert/strict";
import { enter, press } from "./support/editor.js";
import { call, enterCredentials, mainJourney, register } from "./support/harness.js";

mainJourney(
  "a private game is defined, given cards and rules, and built in",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    const page = await visit("/designer/new");
    await page.getByLabel("Name").fill("Tidewater");
    await press(page, "Add an attribute");
    await page.keyboard.type("faction");
    await page.getByRole("group", { name: "Attribute 2" }).getByLabel("Holds").selectOption("Text");
    await press(page, "Save the game");
    await enterCredentials(page, user.username);

    await page.getByRole("link", { name: "Upload a set" }).click();
    const upload = (text) =>
      page
        .locator("input[type=file]")
        .setInputFiles({ name: "Core.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    expectRefusal(422, /\/sets\/core|\/formats\/standard|\/decks\/(validate|stats)/);
    await upload("name,type,cost,faction\nReef Guard,unit,two,coral\nUndertow,sorcery,1,deep\n");
    const table = page.getByRole("table", { name: "Bad cells" });
    await table.waitFor();
    assert.deepEqual(await table.locator("td:nth-child(-n + 2)").allTextContents(), [
      "2",
      "cost",
      "3",
      "type",
    ]);

    await upload("name,type,cost,faction\nReef Guard,unit,2,coral\nUndertow,spell,1,deep\n");
    await page.getByRole("region", { name: "Dry run" }).getByText("2 Added").waitFor();
    assert.equal((await call("GET", "/cards?system=tidewater", { user })).total, 0);
    await press(page, "Publish");
    const picture = page.getByRole("img", { name: "Reef Guard" }).and(page.locator("[src^='blob:']"));
    assert.ok(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));

    await page.goto("/designer/systems/tidewater/format");
    await page.getByLabel("Name").fill("Standard");
    await press(page, "Add a rule");
    await page.getByLabel("Kind", { exact: true }).selectOption("Add up");
    await page.getByLabel("Code").fill("budget");
    await page.getByLabel("Attribute", { exact: true }).selectOption("cost");
    await page.getByLabel("At most", { exact: true }).fill("5");
    expectRefusal(400, /\/cards\?.*factoin/);
    await page.getByLabel("Which cards").fill("factoin:coral");
    await press(page, "Save the format");
    await page.getByRole("alert").getByText("Did you mean “faction”?").waitFor();
    assert.equal(await page.getByLabel("Which cards").getAttribute("aria-invalid"), "true");
    await page.getByLabel("Which cards").fill("faction:coral");
    await press(page, "Save the format");

    await page.getByRole("link", { name: "Edit Standard" }).click();
    // In Firefox, `fill` appends to a number field.
    await page.getByLabel("At most", { exact: true }).press("ArrowDown");
    await press(page, "Save the format");
    await page.getByRole("link", { name: "Build a deck" }).click();
    await enter(page, "3x reef");
    await page.getByRole("meter", { name: "Budget" }).getByText("6 / up to 4").waitFor();
    await page.getByRole("heading", { name: "Not legal in Standard" }).waitFor();
  },
);
