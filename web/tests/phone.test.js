// Phones, with the longest names.

import assert from "node:assert/strict";
import { holds, press } from "./support/editor.js";
import { publishFormat, publishGuilds } from "./support/guilds.js";
import { call, journey, register, slowJourney } from "./support/harness.js";

const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true });
const LONG = "W".repeat(60);

/** Nothing scrolls sideways, and every control has a name. */
async function inspect(page) {
  const overflow = () =>
    [document.documentElement, ...document.querySelectorAll("dialog")].map(
      (box) => box.scrollWidth - box.clientWidth,
    );
  assert.equal(Math.max(...(await page.evaluate(overflow))), 0, page.url());
  const outline = await page.locator("body").ariaSnapshot();
  assert.doesNotMatch(outline, /- (button|link|img|textbox|searchbox|combobox|checkbox)(:|$| \[)/m);
}

async function assertInView(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const screen = locator.page().viewportSize();
  assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height);
}

journey("the editor shows one pane at a time, with its budgets and its menu in view", async ({ visit }) => {
  const user = await register();
  await publishGuilds(user, "pocket");
  await publishFormat(user, "pocket");
  for (const device of [phone(390, 720), phone(320, 640)]) {
    const page = await visit("/build?format=pocket", device);
    await page.getByRole("button", { name: "Add Mira the Smith" }).tap();
    await page.getByRole("button", { name: "Add Owl" }).tap();
    await assertInView(page.getByRole("meter", { name: "Influence" }).getByText("3 / up to 4"));
    await inspect(page);
    for (const pane of [/^Check/, /^Deck ?2$/]) {
      await page.getByRole("button", { name: pane }).tap();
      await inspect(page);
    }
    await holds(page, "Owl", 1);
    await press(page, "More");
    await assertInView(page.getByRole("group", { name: "More" }));
    await inspect(page);
  }
});

slowJourney("no page scrolls sideways", async ({ visit }) => {
  const user = await register(LONG.toLowerCase().slice(0, 40));
  await publishGuilds(user, "long");
  await call("PATCH", "/systems/long", { user, body: { name: LONG, description: LONG } });
  const sheet = JSON.stringify([{ id: "wide", name: LONG, type: "unit", text: LONG, guild: LONG }]);
  await call("PUT", `/systems/long/sets/more?name=${LONG}`, { user, body: sheet });
  await publishFormat(user, "long", { name: LONG });
  const cards = [{ card: "long.wide", count: 1 }];
  const body = {
    name: LONG,
    description: LONG,
    tags: [LONG.slice(0, 40)],
    format: "long",
    visibility: "public",
    cards,
  };
  const { id } = await call("POST", "/decks", { user, body });
  const legal = [
    { card: "long.mira-the-smith", count: 1 },
    { card: "long.wide", count: 4 },
  ];
  await call("POST", "/decks", { user, body: { ...body, cards: legal } });
  await call("POST", `/decks/${id}/comments`, { user, body: { text: `${LONG} [[${LONG}]]` } });
  await call("POST", "/tokens", { user, body: { name: LONG, scopes: ["decks:read"] } });

  const page = await visit("/", { user, ...phone(320, 640) });
  // Each page, what shows that it has loaded, and the buttons that open its dialogs.
  const pages = [
    ["/", ".deck-tile"],
    ["/cards?system=long&view=list", ".card-list", "Search syntax"],
    ["/cards/long.wide", ".deck-tile"],
    [`/decks?card=long.wide&author=${user.username}`, ".deck-tile"],
    [`/decks/${id}?view=list`, ".insights select", "History", "Share", "Export"],
    [`/decks/${id}/edit`, ".offer"],
    ["/formats/long", ".deck-tile"],
    [`/users/${user.username}`, ".deck-tile"],
    ["/collection?system=long", ".counter", "Import a list"],
    ["/designer", ".records"],
    ["/designer/systems/long", ".records"],
    ["/designer/systems/long/definition", ".editable"],
    ["/designer/systems/long/upload?set=more", ".drop-zone"],
    ["/designer/systems/long/format?id=long", ".editable"],
    ["/designer/systems/naval/effects", "article"],
    ["/account", ".records", "Delete the account"],
  ];
  for (const [path, landmark, ...openers] of pages) {
    await page.goto(path);
    await page.locator(landmark).first().waitFor({ state: "attached" });
    await page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
    await inspect(page);
    for (const name of openers) {
      await press(page, name);
      await page
        .getByRole("dialog")
        .filter({ hasNot: page.locator(".loading") })
        .waitFor();
      await inspect(page);
      await page.keyboard.press("Escape");
    }
  }
});
