// Drives the editor in a browser, on an origin of its own, against a real server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { after } from "node:test";
import { PASSWORD, call, journey, register, serverOrigin } from "../../web/tests/support/harness.js";

/** Gives the editor's origin, and a function that stops its host. */
async function serveEditor() {
  const env = { ...process.env, PORT: "0", QUARTERDECK_URL: serverOrigin() };
  const child = spawn(process.execPath, ["serve.js"], { cwd: import.meta.dirname, env });
  after(() => child.kill());
  const [line] = await once(child.stdout, "data");
  return { origin: String(line).trim(), stop: () => child.kill() };
}

journey("the editor signs in, works offline, and syncs when it is back", async ({ visit, expectRefusal }) => {
  const user = await register();
  const save = (name) =>
    call("POST", "/decks", { user, body: { name, format: "ensign", cards: [], meta: { other: 1 } } });
  const [disputed, doomed] = [await save("Disputed"), await save("Doomed")];
  const stored = async () => (await call("GET", "/decks?mine=true", { user })).items;
  const editor = await serveEditor();
  const page = await visit(editor.origin);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const enter = async (label, text) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Tab");
  };
  const until = (text) => page.getByText(text, { exact: true }).waitFor();

  await press("Sign in");
  await page.getByLabel("Username").fill(user.username);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Allow" }).click();
  await until("Everything is synced.");
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));

  // Neither the editor's host nor Quarterdeck can be reached.
  expectRefusal(0, /./);
  editor.stop();
  await page.context().setOffline(true);
  await page.reload();
  await press("Disputed");
  await page.getByLabel("Search").fill("type:ship harbor");
  await press("Add Harbor Sloop");
  await enter("Category of Harbor Sloop", "Scouts");
  await page.getByLabel("Sort by category").check();

  await press("New deck");
  await enter("Name", "At sea");
  const list = {
    name: "list.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("4 Harbor Sloop\n1 Gun Brug"),
  };
  await page.getByLabel("Import a list").setInputFiles(list);
  await page.getByText("Did you mean Gun Brig?").waitFor();
  await until("Harbor Sloop: 4 copies, at most 3 allowed.");
  await press("Make it legal");
  await until("Legal");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
  assert.match(await readFile(await download.path(), "utf8"), /^3 Harbor Sloop$/m);
  await until("Offline. Your edits are kept on this device.");

  await call("PATCH", `/decks/${disputed.id}`, { user, body: { name: "Renamed elsewhere" } });
  await call("DELETE", `/decks/${doomed.id}`, { user });
  // The access token has run out meanwhile, and the answer to the first new deck is lost on its way.
  await page.evaluate(() => {
    localStorage.tokens = JSON.stringify({ ...JSON.parse(localStorage.tokens), access_token: "expired" });
  });
  expectRefusal(401, /decks/);
  expectRefusal(412, /decks/);
  const lost = new Promise((done) => {
    const loseAnswer = (route) =>
      route
        .fetch()
        .then(() => route.abort())
        .then(done);
    page.context().route("**/api/v1/decks", loseAnswer, { times: 1 });
  });
  await page.context().setOffline(false);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await lost;
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await until("Everything is synced.");

  const names = ["At sea", "Disputed (my copy)", "Renamed elsewhere"];
  const decks = (await stored()).toSorted((a, b) => a.name.localeCompare(b.name));
  assert.deepEqual(
    decks.map(({ name }) => name),
    names,
  );
  assert.deepEqual(
    (await page.getByRole("navigation").getByRole("listitem").allTextContents()).sort(),
    names,
  );
  assert.equal(decks[0].verdict.legal, true);
  assert.deepEqual(decks[1].cards, [{ card: "naval.harbor-sloop", count: 1, category: "Scouts" }]);
  assert.deepEqual(decks[1].meta, { other: 1, "example-editor": "sorted" });

  page.on("dialog", (dialog) => dialog.accept());
  await Promise.all([page.waitForResponse((answer) => answer.status() === 204), press("Delete")]);
  assert.equal((await stored()).length, 2);
  await press("Sign out");
  await until("Your decks are on this device only.");
  assert.deepEqual((await call("GET", "/me/apps", { user })).items, []);
});
