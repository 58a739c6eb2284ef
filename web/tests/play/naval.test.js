import assert from "node:assert/strict";
import { call, enterCredentials, journey, register } from "../support/harness.js";
import { createGame, gameOn, overflows, playOn, press, prompted } from "./support.js";

const DECKS = [{ deck: "ensign-iron-wall" }, { deck: "ensign-wolf-pack" }];
const logOf = (page) => page.getByRole("log").getByRole("listitem").allTextContents();

journey(
  "a newcomer goes from the front page to a finished game, its replay and a rematch",
  async ({ visit }) => {
    const page = await visit("/");
    await page.getByRole("link", { name: "Play a bot now" }).click();
    await enterCredentials(page, "newcomer", { isNew: true });
    // One ship is launched and sailed, and after that the bot has its way.
    await playOn(page, [/^Command/, /^Launch at/, /^Build/, /^Pick/, /^Play/, /./], { until: /What should/ });
    await page.keyboard.press("Escape");
    await playOn(page, [/^End/, /./]);
    await page.getByRole("heading", { name: "Defeat" }).waitFor();
    assert.equal(
      await page.getByRole("meter", { name: "Port HP" }).last().getAttribute("aria-valuenow"),
      "0",
    );

    await press(page, "Replay");
    await prompted(page, "Move 0 of");
    assert.equal(
      await page.getByRole("meter", { name: "Port HP" }).last().getAttribute("aria-valuenow"),
      "100",
    );
    await page.getByRole("slider").press("End");
    await page.locator('[role="meter"][aria-valuenow="0"]').waitFor();

    const finished = page.url();
    await press(page, "Rematch");
    await prompted(page, "Launch phase");
    assert.notEqual(page.url(), finished);
  },
);

journey(
  "two users play each other, watched, through a dropped connection",
  async ({ visit, expectRefusal }) => {
    const users = [await register("anne"), await register("mary")];
    const anne = await visit("/play", { user: users[0] });
    await anne.getByLabel("Opponent", { exact: true }).selectOption("invite");
    await anne.getByLabel("Opponent's username").fill("mary");
    await anne.getByLabel("Board width").selectOption("3 columns");
    await anne.getByLabel("Time for each move").selectOption("10 minutes");
    await anne.getByLabel("Who may watch").selectOption("public");
    await press(anne, "Start the game");
    await anne.getByRole("heading", { name: "Waiting for players" }).waitFor();

    const mary = await visit("/play", { user: users[1], viewport: { width: 375, height: 720 } });
    await mary
      .getByRole("region", { name: "Invitations" })
      .getByRole("link", { name: "anne v mary" })
      .click();
    await press(mary, "Take a seat");
    await anne
      .getByRole("timer")
      .filter({ hasText: /^(10:0|9:)/ })
      .waitFor();
    const watcher = await visit("/play");
    await watcher.getByRole("region", { name: "Watch" }).getByRole("link", { name: "anne v mary" }).click();
    await watcher.getByRole("group", { name: "Board" }).waitFor();
    assert.equal(await watcher.getByRole("group", { name: "Your hand" }).count(), 0);

    // Each sees their own port at the bottom right.
    const corner = (page) =>
      page.getByRole("group", { name: "Board" }).getByRole("button").last().getAttribute("aria-label");
    assert.deepEqual(
      [await corner(anne), await corner(mary)],
      ["row 0, column 2: empty", "row 4, column 0: empty"],
    );
    assert.equal(await overflows(mary), false);

    const { id, to_act } = await gameOn(anne, users[0]);
    const [first, second] = to_act[0] === 0 ? [anne, mary] : [mary, anne];
    expectRefusal(0, /\/events/);
    await second.route("**/events*", (route) => route.abort());
    // This ends the stream that is open, as a lost connection would.
    await second.evaluate(() => window.stop());
    await second.getByText("Reconnecting…").waitFor();
    await press(first, "End Launch phase");
    await press(first, "End turn");
    await second.unroute("**/events*");
    await press(second, "End Launch phase");
    await press(second, "End turn");
    await prompted(first, "Launch phase");

    await press(mary, "Resign");
    await mary.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
    for (const [page, name, user] of [
      [anne, "Victory", users[0]],
      [mary, "Defeat", users[1]],
      [watcher, "anne won"],
    ]) {
      await page.getByRole("heading", { name }).waitFor();
      if (page === mary) await page.getByRole("button", { name: /^Log/ }).click();
      const { items } = await call("GET", `/games/${id}/log?limit=500`, { user });
      assert.deepEqual(
        await logOf(page),
        items.map(({ text }) => text),
      );
    }
  },
);

journey("one user holds both seats, and launches a ship by keyboard alone", async ({ visit }) => {
  const user = await register();
  const game = await createGame(user, { system: "naval", seats: DECKS, seed: 1 });
  const { id } = game;
  // By the sixth turn there are stars enough for a ship.
  for (let phase = 0, { version } = game; phase < 8; phase++)
    ({ version } = await call("POST", `/games/${id}/actions`, {
      user,
      body: { version, action: { type: "end_phase" } },
    }));
  const page = await visit(`/games/${id}`, { user });
  const seat = () =>
    page.getByRole("group", { name: "Your seats" }).getByRole("button", { pressed: true }).textContent();
  await playOn(page, [/^End/], { until: /^Move phase/ });
  const first = await seat();
  await press(page, "End turn");
  await prompted(page, "Launch phase");
  assert.notEqual(await seat(), first);

  const { items } = await call("GET", `/games/${id}/actions`, { user });
  const launch = items.find(({ type, to }) => type === "launch" && to.row % 4 !== 0);
  const { name } = await call("GET", `/cards/${launch.card}`);
  const focused = () => page.locator(":focus").getAttribute("aria-label");
  await page.getByRole("button", { name: "End Launch phase" }).focus();
  for (let tries = 0; tries < items.length && (await focused()) !== `Pick ${name}`; tries++)
    await page.keyboard.press("ArrowRight");
  for (const key of ["Enter", "ArrowRight"]) await page.keyboard.press(key);
  const label = await focused();
  const [, row, column] = /^Launch at row (\d), column (\d)$/.exec(label).map(Number);
  await page.keyboard.press("Enter");
  await page.locator(".token").waitFor();
  assert.deepEqual(
    (await gameOn(page, user)).view.board.units.map(({ at }) => at),
    [{ row, column }],
  );

  await press(page, first);
  await prompted(page, "Waiting for");
});

journey("a play-test runs to its report", async ({ visit }) => {
  const user = await register();
  const page = await visit("/playtest?deck=ensign-wolf-pack", { user });
  await page.getByLabel("Played by").selectOption("random");
  await page.getByLabel("Length").selectOption("20 games");
  await press(page, "Run the play-test");
  await page.getByText("20 of 20 bot games played.").waitFor();
  const [{ report, seats }] = (await call("GET", "/simulations", { user })).items;
  assert.deepEqual(
    seats.map(({ deck }) => deck.id),
    ["ensign-wolf-pack", "ensign-iron-wall"],
  );
  await page.getByText(`${seats[0].deck.name} won ${report.wins[0]} of 20 games.`).waitFor();
  await page.getByText("Played by the random bot with revision 1 of Wolf Pack, and").waitFor();
  await page.locator(".answer", { hasText: /the least for this deck|cannot tell the cards apart/ }).waitFor();
  const links = await page
    .locator(".card-rates a")
    .evaluateAll((links) => links.map((link) => link.pathname));
  assert.deepEqual(
    links,
    report.impact.map(({ card }) => `/cards/${card}`),
  );
});

journey("a stopped play-test keeps its report, until it is deleted", async ({ visit }) => {
  const user = await register();
  const seats = DECKS.map((seat) => ({ ...seat, bot: "greedy" }));
  const { id } = await call("POST", "/simulations", {
    user,
    body: { system: "naval", seats, games: 100_000 },
  });
  const page = await visit(`/playtest?simulation=${id}`, { user });
  await page.getByText("95% interval:").waitFor();
  await press(page, "Stop");
  await page.getByText("Stopped after").waitFor();
  await page.reload();
  const { played, report } = await call("GET", `/simulations/${id}`, { user });
  await page.getByText(`won ${report.wins[0]} of ${played.toLocaleString("en")} game`).waitFor();

  await press(page, "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await page.getByRole("heading", { name: "Is it any good?" }).waitFor();
  assert.deepEqual((await call("GET", "/simulations", { user })).items, []);
});
