// A draft whose deck is changed, shared or deleted by other means.

import assert from "node:assert/strict";
import { decksOf, userWithDeck } from "./support/decks.js";
import { assertCards, chooseFromMenu, holds, press, savedAs } from "./support/editor.js";
import { call, enterCredentials, journey } from "./support/harness.js";

const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));

journey(
  "a merge keeps both sides' notes and tags, and the history shows them",
  async ({ visit, expectRefusal }) => {
    const { user, path } = await userWithDeck({ description: "Plan", tags: ["old"] });
    const page = await visit(`${path}/edit`, { user });
    await chooseFromMenu(page, "Notes and tags");
    await page.getByLabel("Notes", { exact: true }).fill("Plan\nMy line");
    await page.getByLabel("Tags", { exact: true }).fill("old, mine");
    await press(page, "Done");
    await call("PATCH", path, { user, body: { description: "Plan\nTheir line", tags: ["old", "theirs"] } });
    expectRefusal(412, /\/decks\//);
    await press(page, "Save");
    await page.getByRole("region", { name: "Changed elsewhere" }).getByText("Their line").waitFor();
    await press(page, "Merge both");
    await savedAs(page, 3);
    const { description, tags } = await call("GET", path, { user });
    assert.equal(description, "Plan\nTheir line\nMy line");
    assert.deepEqual(tags.toSorted(), ["mine", "old", "theirs"]);

    await press(page, "One more Gun Punt");
    await chooseFromMenu(page, "History");
    const history = page.getByRole("dialog", { name: "History" });
    await history.getByText("+Notes My line").waitFor();
    assert.equal(await history.getByText("Their line").count(), 0);
    await history.getByLabel("Compare").selectOption("Changes since revision 1");
    await history.getByText("+Tag theirs").waitFor();

    await history.getByRole("button", { name: /^Revision 1/ }).click();
    await press(page, "Restore revision 1");
    await press(page.getByRole("dialog", { name: "Discard your changes?" }), "Cancel");
    await press(history, "Close");
    await holds(page, "Gun Punt", 2);
    assert.equal((await call("GET", path, { user })).revision, 3);
  },
);

journey("the editor tells how the deck stands, and Share saves nothing", async ({ visit, expectRefusal }) => {
  const { user, path } = await userWithDeck();
  const page = await visit(`${path}/edit`, { user });
  await press(page, "One more Gun Punt");
  await call("PATCH", path, { user, body: { visibility: "public" } });
  await press(page, "Share");
  assert.equal(await page.getByLabel("Who can see this deck").inputValue(), "public");
  await page.getByLabel("Who can see this deck").selectOption("unlisted");
  await page.getByText("Unsaved changes · Unlisted").waitFor();
  assertCards(await call("GET", path), { "gun-punt": 1, "fire-ship": 1 });
  await press(page, "Close");

  await call("DELETE", path, { user });
  expectRefusal(404, /\/decks\//);
  await comeBack(page);
  await page.getByText("Deleted elsewhere").waitFor();
  await page.reload();
  await holds(page, "Gun Punt", 2);
  await page.goto("/decks?shelf=mine");
  await page.getByRole("link", { name: "Squadron" }).click();
  await press(page, "Save");
  await press(page, "Save as a new deck");
  await savedAs(page, 1);
  assertCards((await decksOf(user))[0], { "gun-punt": 2, "fire-ship": 1 });
});

journey("drafts are marked, asked about, and shown only to their user", async ({ visit, expectRefusal }) => {
  const { user, path } = await userWithDeck();
  const page = await visit(`${path}/edit`, { user });
  await press(page, "One more Gun Punt");
  await page.goto("/decks?shelf=mine");
  await page.locator(".deck-tile").getByText("Unsaved changes").waitFor();
  await page.goto(`${path}?view=list`);
  await page.getByText("You have unsaved changes to this deck").waitFor();

  await page.goto("/build");
  await page.getByLabel("Format").selectOption("space-fleet");
  await press(page, "Capital");
  assert.equal(await page.getByLabel("Format").inputValue(), "space-fleet");
  await page.getByRole("button", { name: /^Add / }).first().click();
  await page.getByText("Cost curve").waitFor();
  assert.equal(await page.getByText("Draw odds").count(), 0);
  await page.getByLabel("Deck name").fill("Secret plan");
  await page.getByRole("button", { name: /^One less/ }).click();
  await page.goto("/build?from=ensign-iron-wall");
  await press(page.getByRole("dialog", { name: "Replace your draft?" }), "Cancel");
  assert.equal(await page.getByLabel("Deck name").inputValue(), "Secret plan");

  await page.goto("/account");
  await press(page, "Sign out");
  await page.getByRole("heading", { name: "Sign in first" }).waitFor();
  await page.goto("/build");
  assert.equal(await page.getByLabel("Deck name").inputValue(), "");
  expectRefusal(404, /\/decks\//);
  await page.goto(`${path}/print?draft`);
  await page.getByRole("heading", { name: "Not found" }).waitFor();
  await press(page, "Sign in");
  await enterCredentials(page, user.username);
  await page.getByText("3 cards on 1 sheet").waitFor();
});
