// Games on small screens. Before every press, whatever the move asks for or has caused must be in view.

import assert from "node:assert/strict";
import { register, slowJourney } from "../support/harness.js";
import { layoutFaults } from "./layout.js";
import { createGame, playOn } from "./support.js";

const PHONES = [
  { width: 390, height: 720 },
  { width: 320, height: 568 },
];

const BOT = { bot: "greedy" };
const against = (deck, other) => [{ deck }, { deck: other, bot: "greedy" }];

/** Each with the buttons to prefer, and what the news must have told by the last press. */
const GAMES = [
  {
    setup: {
      system: "naval",
      format: "captain",
      seats: against("captain-home-fleet", "captain-free-corsairs"),
    },
    tastes: [/^(Attack|Strike|Deploy)/, /^(?!End)/, /./],
    presses: 70,
    news: /attacks .*: deals \d+, takes \d+/,
  },
  {
    setup: { system: "air-land-sea", seats: [{}, { bot: "random" }] },
    tastes: [/^Face up/, /^(?!Withdraw)/],
    presses: 30,
    news: /wins battle 1/,
  },
  {
    // The most stacks, cannon and seats that the game has.
    setup: {
      system: "clear-the-decks",
      options: { ship: "brig", variants: ["first_rate"] },
      seats: [{}, BOT, BOT, BOT],
    },
    tastes: [/^Fire at/, /^Pick \w+ Shot$/, /^Use the/, /./],
    presses: 40,
    news: /destroyed.*pounder: \+\d/,
  },
  {
    setup: {
      system: "space-fleet",
      seats: against("space-fleet-crown-armada", "space-fleet-league-raiders"),
    },
    tastes: [/^(Fire|Target|Place|Seal|Take|Choose|Suggested courses)/, /./],
    presses: 70,
    news: /→ \D+\d+ for \d+ damage/,
  },
];

for (const { setup, tastes, presses, news } of GAMES) {
  slowJourney(`${setup.system} is played on a phone without scrolling`, async ({ visit }) => {
    const user = await register(`longest-name-${setup.system}`);
    const { id } = await createGame(user, { ...setup, seed: 3, turn_seconds: 600 });
    const page = await visit(`/games/${id}`, { user, hasTouch: true, isMobile: true, viewport: PHONES[0] });
    await page.getByRole("timer").waitFor();
    let told = "";
    for (let press = 0; press < presses; press++) {
      await page.locator(".stage.waits:not([aria-busy]), .result").first().waitFor();
      // Resizing is slow, so the roomier screen is tried at every fourth press.
      for (const phone of PHONES.slice(press % 4 ? 1 : 0)) {
        await page.setViewportSize(phone);
        await page.evaluate(() => new Promise(requestAnimationFrame));
        const question = await page.locator(".question").textContent();
        assert.deepEqual(await page.evaluate(layoutFaults), [], `${phone.width} wide, at "${question}"`);
        told += await page.locator(".news p").textContent();
      }
      await playOn(page, tastes, { presses: 1, seed: press });
    }
    assert.match(told, news);
  });
}
