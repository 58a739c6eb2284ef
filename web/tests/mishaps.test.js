// Slips of the hand and failures of the network, which the app's core deals with for every page.

import assert from "node:assert/strict";
import { decksOf, userWithDeck } from "./support/decks.js";
import { assertCards, enter, holds, press, savedAs } from "./support/editor.js";
import { call, enterCredentials, journey, register, useFakeClock } from "./support/harness.js";

/** The server gets the next request to an address, and the page never gets its answer. */
const loseAnswer = (page, url) =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

journey("a retry after a lost answer makes one deck", async ({ visit, expectRefusal }) => {
  const user = await register();
  expectRefusal(0, /\/decks/);
  const page = await visit("/build", { user });
  await enter(page, "gun punt");
  await holds(page, "Gun Punt", 1);
  await loseAnswer(page, "**/api/v1/decks");
  await press(page, "Save");
  await page.getByText("The server cannot be reached.").waitFor();
  await page.reload();
  await press(page, "One more Gun Punt");
  await press(page, "Save");
  await savedAs(page, 2);
  const [deck, ...others] = await decksOf(user);
  assert.deepEqual(others, []);
  assertCards(deck, { "gun-punt": 2 });

  await page.goto("/decks/ensign-iron-wall?view=list");
  await loseAnswer(page, "**/fork");
  await press(page, "Fork");
  await page.getByText("The server cannot be reached.").waitFor();
  await press(page, "Fork");
  await savedAs(page, 1);
  assert.equal((await decksOf(user)).length, 2);
});

journey("a hung request ends with a message, and can be tried again", async ({ visit }) => {
  const { user, path } = await userWithDeck();
  const page = await visit(`${path}/edit`, { user });
  await useFakeClock(page);
  await press(page, "One more Gun Punt");
  await page.getByText("40 to 60 cards, and has 3.").waitFor();
  await page.route(`**/api/v1${path}`, () => {}, { times: 1 });
  await Promise.all([page.waitForRequest(`**/api/v1${path}`), press(page, "Save")]);
  await page.clock.fastForward(21_000);
  await page.locator("#toasts").getByText("The server did not answer in time.").waitFor();
  await press(page, "Save");
  await savedAs(page, 2);
});

journey("a double click or a held key does one thing", async ({ visit }) => {
  const { user, path } = await userWithDeck();
  const page = await visit(`${path}/edit`, { user });
  await page.getByRole("button", { name: "One more Gun Punt" }).dblclick();
  await holds(page, "Gun Punt", 3);
  await page.getByRole("button", { name: "Gun Punt", exact: true }).press("1");
  await holds(page, "Gun Punt", 1);
  // The first click removes the line, and the next line's button takes its place.
  await page
    .getByRole("button", { name: /^One less/ })
    .first()
    .dblclick();
  await press(page, "Save");
  await savedAs(page, 2);
  assert.equal((await call("GET", path, { user })).cards.length, 1);

  await page.goto(path);
  await page.getByRole("button", { name: "Delete the deck" }).focus();
  await page.keyboard.down("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Delete", exact: true }).focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await press(page, "Cancel");
  assert.equal((await decksOf(user)).length, 1);
});

journey("an ended sign-in is said, and a fault stands beside its field", async ({ visit, expectRefusal }) => {
  const user = await register();
  const page = await visit("/account", { user });
  await press(page, "Change the password");
  await page.getByLabel("Current password").fill("not the password");
  await page.getByLabel("New password").fill("a new password");
  expectRefusal(403, /\/me\/password/);
  await press(page, "Change it");
  const fault = page.locator(".field", { hasText: "Current password" }).getByRole("alert");
  assert.equal(await fault.textContent(), "The password is wrong.");
  await page.keyboard.press("Escape");

  await call("POST", "/auth/logout", { user, body: {} });
  expectRefusal(401, /\/api\//);
  await page.getByRole("link", { name: "Decks", exact: true }).click();
  await page.getByText("Your sign-in has ended").waitFor();
  await press(page, "Sign in again");
  await enterCredentials(page, user.username);
  await page.getByText("Your sign-in has ended").waitFor({ state: "detached" });
});

journey("Back returns to the place in a long list", async ({ visit }) => {
  const page = await visit("/cards?view=list");
  await press(page, "Show more");
  const link = page.getByRole("list", { name: "Cards found" }).getByRole("link").nth(70);
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  await link.click();
  await page.getByText("Revision 1").waitFor();
  await page.goBack();
  await page.waitForFunction((place) => Math.abs(scrollY - place) < 2, place);
  const { y } = await link.boundingBox();
  assert.ok(y > 0 && y < page.viewportSize().height);
});
