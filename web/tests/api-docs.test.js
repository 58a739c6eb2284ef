import assert from "node:assert/strict";
import { press } from "./support/editor.js";
import { PASSWORD, register, slowJourney } from "./support/harness.js";

slowJourney("Authorize in the API docs signs in, and a request is sent as that user", async ({ visit }) => {
  const user = await register();
  const page = await visit("/docs/#/accounts/get_me");
  await page.locator(".auth-wrapper").getByRole("button", { name: "Authorize" }).click();
  const oauth = page.locator(".auth-container", { hasText: "authorizationCode" });
  await oauth.getByText("decks:write", { exact: true }).click();

  const opening = page.waitForEvent("popup");
  await oauth.getByRole("button", { name: "Apply given OAuth2 credentials" }).click();
  const consent = await opening;
  await consent.getByLabel("Username").fill(user.username);
  await consent.getByLabel("Password").fill(PASSWORD);
  // The window closes itself once it has passed the code on, so nothing may wait on it.
  await consent.getByRole("button", { name: "Allow" }).click({ noWaitAfter: true });
  await oauth.getByText("Authorized").waitFor();
  await oauth.getByRole("button", { name: "Close" }).click();

  await press(page, "Try it out");
  const answering = page.waitForResponse("**/api/v1/me");
  await press(page, "Execute");
  const account = await (await answering).json();
  assert.equal(account.username, user.username);
  assert.deepEqual(account.scopes, ["decks:write"]);
});
