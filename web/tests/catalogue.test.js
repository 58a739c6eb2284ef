import assert from "node:assert/strict";
import { publishGame } from "./support/decks.js";
import { chooseFromMenu, enter, holds, press } from "./support/editor.js";
import { call, journey, mainJourney, register, slowJourney } from "./support/harness.js";

const found = (page) => page.getByRole("list", { name: "Cards found" }).getByRole("listitem");

mainJourney(
  "a search has an address, and leads to a card and its decks",
  async ({ visit, expectRefusal }) => {
    const page = await visit("/cards?view=list");
    expectRefusal(400, /\/cards\?/);
    await page.getByRole("searchbox").fill("name:harbor atack>=4");
    await press(page, "Use attack");
    await press(page, "Ship");
    await page.waitForURL(/q=name%3Aharbor\+attack.*type=ship/);

    await page.reload();
    assert.equal(await page.getByRole("searchbox").inputValue(), "name:harbor attack>=4");
    await found(page).getByRole("link", { name: "Harbor Sloop" }).click();
    await page.getByText("Ensign: legal").waitFor();
    await page.getByText("Revision 1").waitFor();
    const { items } = await call("GET", "/decks?card=naval.harbor-sloop");
    await page.getByRole("link", { name: items[0].name }).waitFor();

    await page.goBack();
    await press(page, "Search syntax");
    await press(page, "rank<=2");
    await page.waitForURL(/q=rank/);
    await press(page, "Search syntax");
    await press(page, "arrows:sw");
    await page.waitForURL(/q=arrows%3Asw/);
    await press(page, "Search syntax");
    await press(page, "zone:main");
    await page.waitForURL(/q=zone%3Amain/);
  },
);

journey("markup in names stays text", async ({ visit, expectRefusal }) => {
  const user = await register();
  const markup = `<img src=x onerror=alert(1)><b id="planted">"'&amp;`;
  const card = {
    id: "sly",
    name: markup,
    type: "unit",
    text: markup,
    cost: 1,
    image_url: "https://pictures.invalid/sly.png",
  };
  await publishGame(user, "sly", markup, [card], [{ kind: "copies", code: "copies", max: 1 }]);
  await call("PUT", "/systems/sly/sets/core", { user, body: JSON.stringify([{ ...card, cost: 2 }]) });
  const body = {
    name: markup,
    description: markup,
    format: "sly",
    visibility: "public",
    cards: [{ card: "sly.sly", count: 2 }],
  };
  const deck = await call("POST", "/decks", { user, body });

  const page = await visit("/cards/sly.sly", { user });
  const shows = async (locator) => {
    await locator.waitFor();
    assert.equal(await page.locator("#planted, [onerror], [src*='.invalid']").count(), 0);
  };
  await page.getByText("Cost: 1 → 2").waitFor();
  await shows(page.locator(".deck-tile").getByRole("link", { name: markup }));
  assert.equal(await page.title(), `${markup} · Quarterdeck`);
  await page.goto("/cards?system=sly&view=list");
  await shows(found(page).getByRole("link", { name: markup }));
  await page.goto(`/decks/${deck.id}`);
  await shows(page.getByText(`${markup}: 2 copies`));
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  // The name is no valid query, and is found all the same.
  expectRefusal(400, /\/cards\?/);
  await enter(page, markup);
  await holds(page, markup, 3);
  await page.getByLabel(`Move one ${markup} to`).selectOption("Side");
  await shows(page.getByRole("region", { name: "Side" }).getByRole("button", { name: markup, exact: true }));
  await chooseFromMenu(page, "History");
  await shows(page.getByRole("dialog").getByText(`+2 ${markup}`));
});

slowJourney("the editor holds only a page of 30,000 cards", async ({ visit }) => {
  const cards = Array.from({ length: 30_000 }, (_, index) => ({
    name: `Unit ${index}`,
    type: "unit",
    cost: index % 9,
  }));
  await publishGame(await register(), "vast", "Vast", cards);
  const page = await visit("/build?format=vast");
  await page.getByText("30,000 cards").waitFor();
  assert.equal(await found(page).count(), 48);
  // Thousands of names hold these words, and this one is on no early page of them.
  await enter(page, "2x unit 8");
  await holds(page, "Unit 8", 2);
  // Adding a card clears the search, and the new results replace the list.
  await page.getByText("30,000 cards").waitFor();
  await press(page, "List");
  await page.locator(".card-list").waitFor();
  await press(page, "Show more");
  await found(page).nth(95).waitFor();
  assert.ok((await page.locator("*").count()) < 3000);
});
