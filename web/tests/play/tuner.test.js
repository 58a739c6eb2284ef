// Which card to cut, and the tuner in the editor.

import assert from "node:assert/strict";
import { chooseFromMenu } from "../support/editor.js";
import { call, journey, register, slowJourney } from "../support/harness.js";
import { press } from "./support.js";

const WING = "space-fleet.mace-wing";
const AFTERBURN = "space-fleet.afterburn";

function saveFleet(user, counts) {
  const cards = Object.entries(counts).map(([card, count]) => ({ card, count }));
  return call("POST", "/decks", { user, body: { name: "Fleet", format: "space-fleet", cards } });
}

journey("a play-test leads with the card that does the least", async ({ visit }) => {
  const user = await register();
  const own = await saveFleet(user, { [WING]: 2, [AFTERBURN]: 1 });
  const other = await saveFleet(user, { [WING]: 1 });
  const seats = [{ deck: own.id }, { deck: other.id }];
  const body = { system: "space-fleet", seats, games: 30, seed: 1, impact: true };
  const { id } = await call("POST", "/simulations", { user, body });
  const page = await visit(`/playtest?simulation=${id}`, { user });
  await page.getByText("30 of 30 bot games played.").waitFor();
  assert.match(await page.locator(".answer").textContent(), /^Afterburn does the least for this deck/);
});

slowJourney(
  "a tuning is found again in the editor, applied, started anew and cancelled",
  async ({ visit }) => {
    const user = await register();
    const weak = await saveFleet(user, { [WING]: 1, [AFTERBURN]: 2 });
    const other = await saveFleet(user, { [WING]: 2 });
    const body = { deck: weak.id, against: [other.id], keep: [WING], swaps: 2, games: 192, seed: 1 };
    const { id } = await call("POST", "/tunings", { user, body: { ...body, options: { rounds: 6 } } });
    const page = await visit(`/decks/${weak.id}/edit`, { user });
    await chooseFromMenu(page, "Tune");
    await page.getByText(/^These swaps raise the win rate from \d+% to \d+%\.$/).waitFor();
    await press(page, "Apply the swaps");
    const { result } = await call("GET", `/tunings/${id}`, { user });

    await chooseFromMenu(page, "Save and tune");
    await page.getByRole("dialog").getByText("Choose cards to keep").click();
    await page.getByRole("dialog").getByLabel("Mace Wing").check();
    const counts = (cards) => Object.fromEntries(cards.map(({ card, count }) => [card, count]));
    assert.deepEqual(counts((await call("GET", `/decks/${weak.id}`, { user })).cards), counts(result.cards));
    await press(page, "Find swaps");
    await page.getByText("of 12,000 bot games played.").waitFor();
    const { items } = await call("GET", "/tunings", { user });
    assert.deepEqual(
      items.map(({ deck, keep, swaps }) => [deck.revision, keep, swaps]),
      [[2, [WING], 3]],
    );
    await press(page, "Cancel");
    await page.getByRole("button", { name: "Find swaps" }).waitFor();
    assert.deepEqual((await call("GET", "/tunings", { user })).items, []);
  },
);
