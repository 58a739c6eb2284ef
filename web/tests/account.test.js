import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { publishGame } from "./support/decks.js";
import { press } from "./support/editor.js";
import { call, enterCredentials, journey, mainJourney, PASSWORD, register } from "./support/harness.js";

mainJourney("tabs share a sign-in, from registering to signing out", async ({ visit, expectRefusal }) => {
  const page = await visit("/account");
  const other = await page.context().newPage();
  await other.goto("/account");
  await press(page, "Sign in");
  expectRefusal(401, /\/auth\/login/);
  await page.getByLabel("Username").fill("Anne");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await enterCredentials(page, "Anne", { isNew: true });
  await other.getByRole("heading", { name: "anne" }).waitFor();

  // A tab may be opening its inbox just as the sign-in ends.
  expectRefusal(401, /\/me\/inbox/);
  await press(page, "Sign out");
  await other.getByRole("heading", { name: "Sign in first" }).waitFor();
});

journey("a token is made and revoked, and the account exported and deleted", async ({ visit }) => {
  const user = await register();
  const page = await visit("/account", { user });
  await press(page, "New token");
  await page.getByLabel("What it is for").fill("Backup");
  await press(page, "Create the token");
  const script = { access_token: await page.getByLabel("Token", { exact: true }).inputValue() };
  assert.deepEqual((await call("GET", "/me", { user: script })).scopes, ["decks:read"]);
  await press(page, "Close");
  await press(page, "Revoke Backup");
  await press(page, "Revoke");
  await page.getByText("You have none.").waitFor();
  await assert.rejects(call("GET", "/me", { user: script }), /401/);

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export everything")]);
  assert.equal(JSON.parse(await readFile(await download.path())).account.username, user.username);

  await press(page, "Delete the account");
  await page
    .getByRole("dialog")
    .getByText("the games, card sets and formats that you have published")
    .waitFor();
  await page.getByRole("dialog").getByLabel("Password").fill(PASSWORD);
  await press(page, "Delete it for good");
  await page.getByText("The account is deleted.").waitFor();
  await assert.rejects(call("GET", "/me", { user }), /401/);
});

journey("an app that was let in is listed, and can be shut out", async ({ visit }) => {
  const user = await register();
  const page = await visit("/account", { user });
  const verifier = "v".repeat(43);
  // Any loopback origin may be a client, and the server's own is sure to answer.
  const { origin } = new URL(page.url());
  const client = { client_id: origin, redirect_uri: `${origin}/designer` };
  const challenge = { code_challenge: hash("sha256", verifier, "base64url"), code_challenge_method: "S256" };
  await page.goto(
    `/oauth/authorize?${new URLSearchParams({ ...client, ...challenge, response_type: "code", scope: "decks:read" })}`,
  );
  await page.getByLabel("Username").fill(user.username);
  await page.getByLabel("Password").fill(PASSWORD);
  await press(page, "Allow");
  await page.waitForURL(/[?&]code=/);
  const code = new URL(page.url()).searchParams.get("code");
  const form = { ...client, grant_type: "authorization_code", code, code_verifier: verifier };
  const app = await (await page.request.post("/oauth/token", { form })).json();
  await call("GET", "/decks?mine=true", { user: app });

  await page.getByRole("link", { name: /^Account/ }).click();
  await press(page, `Revoke ${origin}`);
  await press(page, "Revoke");
  await page.getByText("No other app has access").waitFor();
  await assert.rejects(call("GET", "/decks?mine=true", { user: app }), /401/);
});

journey("an export's links to private pictures work until they are revoked", async ({ visit }) => {
  const user = await register();
  await publishGame(user, "hidden", "Hidden", [{ name: "Oar", type: "unit" }]);
  await call("PATCH", "/systems/hidden", { user, body: { visibility: "private" } });
  const body = { name: "Oars", format: "hidden", cards: [{ card: "hidden.oar", count: 1 }] };
  const { id } = await call("POST", "/decks", { user, body });
  const page = await visit(`/decks/${id}`, { user });
  await press(page, "Export");
  await page.getByLabel("Kind of file").selectOption("cockatrice");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Download the card database"),
  ]);
  const [link] = /\/api\/v1\/cards\/[^"<]+/.exec(await readFile(await download.path(), "utf8"));
  const status = async () => (await page.request.get(link.replaceAll("&amp;", "&"))).status();
  assert.equal(await status(), 200);

  await page.goto("/account");
  await press(page, "Revoke the links of hidden");
  await press(page, "Revoke");
  await page.getByText("You have made none.").waitFor();
  assert.equal(await status(), 404);
});
