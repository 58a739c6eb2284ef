// The user's own events reach every page and every tab.

import assert from "node:assert/strict";
import { call, journey, mainJourney, register } from "../support/harness.js";
import { createGame, playFaceDown, press, prompted, resign, startWar } from "./support.js";

/** Waits until the Play link and the tab's title both show this many things waiting. */
async function showsCount(page, count) {
  await page.waitForFunction(
    (count) => Number(/^\((\d+)\) /.exec(document.title)?.[1] ?? 0) === count,
    count,
    { polling: 50 },
  );
  const link = page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Play" });
  assert.equal(await link.textContent(), count ? `Play${count} waiting for you` : "Play");
}

const toast = (page, text) => page.locator(".toast", { hasText: text });

/** An invitation shows only once the page follows the user's events, so one is used to wait for that. */
async function visitFollowing(visit, path, user) {
  const host = await register();
  const { id } = await createGame(host, { system: "air-land-sea", seats: [{}, { invite: user.username }] });
  const page = await visit(path, { user });
  await showsCount(page, 1);
  await call("POST", `/games/${id}/decline`, { user });
  await showsCount(page, 0);
  return page;
}

mainJourney(
  "a host on another page learns that a timed game has begun, and of each turn",
  async ({ visit }) => {
    const host = await register();
    const guest = await register();
    const seats = [{}, { open: true }];
    const { id } = await createGame(host, { system: "air-land-sea", seats, turn_seconds: 600 });
    const page = await visitFollowing(visit, "/designer", host);
    const { to_act } = await call("POST", `/games/${id}/join`, { user: guest, body: {} });
    await toast(page, `Your game with ${guest.username} has begun`).waitFor();
    await showsCount(page, 1);

    if (to_act[0] === 1) await playFaceDown(guest, id);
    await playFaceDown(host, id);
    await showsCount(page, 0);
    await playFaceDown(guest, id);
    await showsCount(page, 1);
    await toast(page, "It is your move").last().getByRole("button", { name: "Open" }).click();
    await prompted(page, "Pick a card");
  },
);

journey("every tab shows an invitation, also once the tab with the stream is closed", async ({ visit }) => {
  const host = await register();
  const guest = await register();
  const older = await visitFollowing(visit, "/designer", guest);
  const newer = await older.context().newPage();
  await newer.goto("/play");
  await newer.getByText("None under way.").waitFor();
  const invite = () => createGame(host, { system: "air-land-sea", seats: [{}, { invite: guest.username }] });
  await invite();
  for (const page of [older, newer]) await showsCount(page, 1);
  await newer.getByRole("region", { name: "Invitations" }).waitFor();

  await newer.goto("about:blank");
  await newer.close();
  await invite();
  await toast(older, `${host.username} invites you to a game.`).last().waitFor();
  await showsCount(older, 2);
});

journey("a rematch offer shows at the finished table, and both find the one rematch", async ({ visit }) => {
  const { id, first, second } = await startWar(await register(), await register());
  await resign(first, id);
  const page = await visitFollowing(visit, `/games/${id}`, first);
  const rematch = await call("POST", `/games/${id}/rematch`, { user: second, body: {} });
  await showsCount(page, 1);
  await press(page, "Accept the rematch");
  await page.waitForURL(`**/games/${rematch.id}`);

  const other = await visit(`/games/${id}`, { user: second });
  await press(other, "Go to the rematch");
  await other.waitForURL(`**/games/${rematch.id}`);
});
