// The deck editor, as a test sees it.

import assert from "node:assert/strict";

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const deckList = (page) => page.getByRole("region", { name: "Deck list" });

/** Waits until the deck holds so many copies of a card. */
export async function holds(page, name, count) {
  const line = deckList(page)
    .getByRole("listitem")
    .filter({ has: page.getByRole("button", { name, exact: true }) });
  if (count === 0) await line.waitFor({ state: "detached" });
  else await line.locator(".count").getByText(String(count), { exact: true }).waitFor();
}

/** Types into the search box and presses Enter, without waiting for anything. */
export async function enter(page, text, key = "Enter") {
  const box = page.getByRole("searchbox", { name: "Search cards" });
  await box.fill(text);
  await box.press(key);
}

export async function chooseFromMenu(page, name) {
  await press(page, "More");
  await press(page.getByRole("group", { name: "More" }), name);
}

export const savedAs = (page, revision) => page.getByText(`Saved as revision ${revision}`).waitFor();

/** Checks a saved deck's cards against an object of slugs and counts. */
export function assertCards(deck, expected) {
  assert.deepEqual(
    Object.fromEntries(deck.cards.map(({ card, count }) => [card.split(".")[1], count])),
    expected,
  );
}
