import assert from "node:assert/strict";
import { list, userWithDeck } from "./support/decks.js";
import { assertCards, enter, holds, press, savedAs } from "./support/editor.js";
import { call, enterCredentials, journey, mainJourney } from "./support/harness.js";

/** Changes the tokens that the browser holds, and gives them. */
const alterSession = (page, changes) =>
  page.evaluate((changes) => {
    const session = { ...JSON.parse(localStorage["quarterdeck.session"]), ...changes };
    localStorage["quarterdeck.session"] = JSON.stringify(session);
    return session;
  }, changes);

journey("a draft outlasts a reload, a lost connection and signing in", async ({ visit, expectRefusal }) => {
  const page = await visit("/build");
  await page.getByLabel("Deck name").fill("Maiden voyage");
  await enter(page, "2x gun punt");
  await holds(page, "Gun Punt", 2);
  await page.reload();
  await holds(page, "Gun Punt", 2);
  await page.waitForLoadState("networkidle");

  expectRefusal(0, /\/api\//);
  await page.context().setOffline(true);
  await press(page, "One more Gun Punt");
  await page.getByRole("region", { name: "Verdict" }).getByText("The server cannot be reached.").waitFor();
  await page.context().setOffline(false);
  await page.getByText("40 to 60 cards, and has 3.").waitFor();

  await press(page, "Save");
  await enterCredentials(page, "mary", { isNew: true });
  await savedAs(page, 1);
  const { items } = await call("GET", "/decks?mine=true", { user: await alterSession(page, {}) });
  assert.deepEqual(
    items.map(({ id, name }) => [`/decks/${id}/edit`, name]),
    [[new URL(page.url()).pathname, "Maiden voyage"]],
  );
  assertCards(items[0], { "gun-punt": 3 });
});

mainJourney("a draft outlasts an expired token and an ended sign-in", async ({ visit, expectRefusal }) => {
  const { user, path } = await userWithDeck();
  const page = await visit(`${path}/edit`, { user });
  const refreshes = [];
  page.on("request", (request) => request.url().endsWith("/auth/refresh") && refreshes.push(request));
  await page.getByText("Rank curve").waitFor();
  await alterSession(page, { expires_at: 0 });
  await press(page, "One more Gun Punt");
  await press(page, "Save");
  await savedAs(page, 2);
  await page.getByText("40 to 60 cards, and has 3.").waitFor();
  assert.equal(refreshes.length, 1);

  expectRefusal(401, /\/api\//);
  await call("POST", "/auth/logout", { user: await alterSession(page, {}), body: {} });
  await press(page, "One more Gun Punt");
  await press(page, "Save");
  await enterCredentials(page, user.username);
  await savedAs(page, 3);
  assertCards(await call("GET", path, { user: await alterSession(page, {}) }), {
    "gun-punt": 3,
    "fire-ship": 1,
  });
});

mainJourney("tabs share a draft, and a save from elsewhere is merged", async ({ visit, expectRefusal }) => {
  const { user, path } = await userWithDeck();
  const page = await visit(`${path}/edit`, { user });
  await press(page, "One more Gun Punt");
  const tab = await page.context().newPage();
  await tab.goto(`${path}/edit`);
  await press(tab, "One more Gun Punt");
  await holds(page, "Gun Punt", 3);

  await call("PATCH", path, {
    user,
    body: { name: "Renamed", cards: list({ "gun-punt": 2, "gun-brig": 2 }) },
  });
  expectRefusal(412, /\/decks\//);
  await press(tab, "Save");
  await tab.getByRole("region", { name: "Changed elsewhere" }).getByText("+2 Gun Brig").waitFor();
  await tab.getByRole("region", { name: "Changed here" }).getByText("+2 Gun Punt").waitFor();
  await press(tab, "Merge both");
  await savedAs(page, 3);
  await holds(page, "Gun Brig", 2);
  const merged = await call("GET", path, { user });
  assertCards(merged, { "gun-punt": 3, "gun-brig": 2 });
  assert.equal(merged.name, "Renamed");
  await tab.close();

  await call("DELETE", path, { user });
  expectRefusal(404, /\/decks\//);
  await press(page, "One less Gun Brig");
  await press(page, "Save");
  await press(page, "Save as a new deck");
  await savedAs(page, 1);
  assertCards((await call("GET", "/decks?mine=true", { user })).items[0], { "gun-punt": 3, "gun-brig": 1 });
});
