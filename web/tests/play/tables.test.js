import assert from "node:assert/strict";
import { call, enterCredentials, journey, register } from "../support/harness.js";
import { createGame, gameOn, overflows, playOn, press } from "./support.js";

const PHONE = { width: 375, height: 720 };

async function assertFitsAPhone(page) {
  await page.setViewportSize(PHONE);
  assert.equal(await overflows(page), false);
}

journey("a war of Air, Land & Sea is opened in the lobby and played to its end", async ({ visit }) => {
  const user = await register();
  const page = await visit("/play", { user });
  await page.getByRole("radio", { name: "Air, Land & Sea" }).check();
  await page.getByLabel("Scoring").selectOption("Beginner: first to 3 battles");
  await page.getByLabel("Opponent").selectOption("random");
  await press(page, "Start the game");
  await page
    .getByRole("button", { name: /^Pick / })
    .first()
    .waitFor();
  const pressed = await playOn(page, [/^Face up/, /^(?!Withdraw)/]);

  const { result, view } = await gameOn(page, user);
  assert.equal(result.reason, "points");
  assert.equal(Math.max(...view.scores), 3);
  assert.ok(pressed.some((label) => label.startsWith("Face up in")));
  await page.getByRole("heading", { name: result.winners[0] === 0 ? "Victory" : "Defeat" }).waitFor();
  const [{ strengths }] = view.last_battle.theaters;
  const summary = await page.getByRole("group", { name: "Last battle" }).textContent();
  assert.match(summary, new RegExp(`^Battle ${view.battle}: .*${strengths[0]}–${strengths[1]}`));
  await assertFitsAPhone(page);
});

journey("Clear the Decks! is played to its end, with a card passed out of turn", async ({ visit }) => {
  const user = await register();
  const { id } = await createGame(user, { system: "clear-the-decks", seats: [{}, {}], seed: 1 });
  const page = await visit(`/games/${id}`, { user });
  await press(page, "Seat 1");
  await page.getByText("You may help.").waitFor();
  await page
    .locator(".own")
    .getByRole("button", { name: /^Pick / })
    .first()
    .click();
  await page.getByRole("button", { name: /^Pass it to/ }).click();
  await page.getByText("Card passed").waitFor();
  const { view } = await gameOn(page, user);
  assert.deepEqual(
    view.players.map(({ hand_size }) => hand_size),
    [7, 5],
  );

  const pressed = await playOn(page, [/^Pick \w+ Shot$/, /^End turn/, /./]);
  assert.ok(pressed.some((label) => label.startsWith("Fire at")));
  const { result } = await gameOn(page, user);
  await page.getByRole("heading", { name: result.reason === "ship_sunk" ? "Victory" : "Defeat" }).waitFor();
  await assertFitsAPhone(page);
});

journey("a space fleet battle is plotted by hand and played to its end", async ({ visit }) => {
  const user = await register();
  const { items } = await call(
    "GET",
    "/cards?system=space-fleet&q=side:crown (type:capital or type:fighter)",
  );
  const cards = ["capital", "fighter"].map((type) => ({
    card: items.find((card) => card.type === type).id,
    count: 1,
  }));
  const deck = (
    await call("POST", "/decks", { user, body: { name: "Patrol", format: "space-fleet", cards } })
  ).id;
  const seats = [{ deck }, { deck, bot: "greedy" }];
  const { id } = await createGame(user, { system: "space-fleet", options: { rounds: 5 }, seats, seed: 2 });
  const page = await visit(`/games/${id}`, { user });
  const chart = page.getByRole("img", { name: "Chart of the battle" });
  const clickAt = async (x, y) => {
    const { width } = await chart.boundingBox();
    await chart.click({ position: { x: (width * x) / 36, y: width * (1 - y / 36) } });
  };

  await page.getByLabel("X, inches").fill("12");
  await page.getByLabel("Y, inches").fill("1.5");
  await press(page, "Place");
  await playOn(page, [/^Place$/], { until: /^Write the order/ });
  await page
    .getByRole("button", { name: /earlier$/ })
    .last()
    .click();
  await press(page, "Seal the order");
  await playOn(page, [], { until: /^Plot a course/ });
  assert.equal((await gameOn(page, user)).view.active_unit, 1);
  await press(page, "Hold still");
  await playOn(page, [], { until: /^Plot a course/ });

  // A turn of 34° is the least that costs two inches.
  await press(page, "Add a leg");
  await page.getByLabel("Leg 1 turn").fill("34");
  await page.getByText("That is 2″ too far.").waitFor();
  await page.getByLabel("Leg 1 distance").fill("0.5");
  await page.getByText(/^2.5″ of/).waitFor();
  await press(page, "Remove leg 1");
  await clickAt(12, 3.5);
  await page.getByText(/^2″ of/).waitFor();
  await press(page, "Move");
  await playOn(page, [/^Hold fire/], { until: /^Pick a unit for your one action/ });
  await page
    .getByRole("button", { name: /^Act with/ })
    .last()
    .click();
  await page.getByLabel("Heading, or click the chart").fill("123");
  await press(page, "Come about");
  await playOn(page, [], { until: /^Write the order/ });
  const [ship, squadron] = (await gameOn(page, user)).view.units;
  assert.deepEqual(ship.at, { x: 12_000, y: 3500, heading: 90 });
  assert.equal(squadron.at.heading, 123);

  const pressed = await playOn(page, [
    /^Fire battery \d$/,
    /^Fire/,
    /^Target/,
    /^(Seal|Take|Hold|Pass|Keep)/,
  ]);
  // The second is the form for splitting dice among a squadron's craft.
  for (const label of [/^Fire battery .* shield$/, /^Fire battery \d$/])
    assert.ok(
      pressed.some((other) => label.test(other)),
      `${label} is not among ${pressed}`,
    );
  assert.match((await gameOn(page, user)).result.reason, /^(round_limit|fleet_destroyed)$/);
  await page.getByRole("region", { name: "Result" }).waitFor();
  await assertFitsAPhone(page);
});

journey("a defender in the space fleet battle reroutes damage as they please", async ({ visit }) => {
  const user = await register();
  const { items: ships } = await call("GET", "/cards?system=space-fleet&q=type:capital");
  const cards = [{ card: ships[0].id, count: 1 }];
  const deck = (await call("POST", "/decks", { user, body: { name: "Duel", format: "space-fleet", cards } }))
    .id;
  let game = await createGame(user, { system: "space-fleet", seats: [{ deck }, { deck }], seed: 1 });
  const path = `/games/${game.id}`;
  // The first listed action closes with the enemy and fires.
  while (game.view.phase !== "reroute") {
    const { version, seat, items } = await call("GET", `${path}/actions`, { user });
    game = await call("POST", `${path}/actions`, { user, body: { version, seat, action: items[0] } });
  }
  const { target, region, damage } = game.view.incoming;
  const page = await visit(path, { user, viewport: PHONE });
  await page.getByRole("spinbutton", { name: region }).fill("0");
  assert.ok(await page.getByRole("button", { name: "Take the damage" }).isDisabled());
  await page.getByRole("spinbutton", { name: "Rear" }).fill(String(damage));
  await press(page, "Take the damage");
  await page.getByRole("region", { name: "Reroute" }).waitFor({ state: "detached" });
  const rear = ({ view }) => view.units[target].shields.find((shield) => shield.region === "rear").value;
  assert.equal(rear(await gameOn(page, user)), rear(game) - damage);
});

journey(
  "a stranger with the link to a private table signs up and takes its open seat",
  async ({ visit, expectRefusal }) => {
    const { id } = await createGame(await register(), {
      system: "air-land-sea",
      seats: [{}, { open: true }],
    });
    expectRefusal(404, new RegExp(`/games/${id}$`));
    const page = await visit(`/games/${id}`);
    await press(page, "Sign in or register");
    await enterCredentials(page, "stranger", { isNew: true });
    await press(page, "Take a seat");
    await page.getByRole("group", { name: "Your hand" }).getByRole("button").nth(5).waitFor();
  },
);
