import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { list } from "./support/decks.js";
import { assertCards, chooseFromMenu, deckList, enter, holds, press, savedAs } from "./support/editor.js";
import { call, journey, mainJourney, register } from "./support/harness.js";

journey("a deck is built by click and keyboard, repaired, and printed", async ({ visit }) => {
  const page = await visit("/build");
  await press(page, "Add Gun Punt");
  await press(page, "Add Gun Punt");
  await press(page, "Remove Gun Punt");
  await enter(page, "4x harbor sloop");
  await enter(page, "3x gun brig");
  await holds(page, "Gun Brig", 3);
  await enter(page, "gun brig", "Shift+Enter");
  await holds(page, "Gun Brig", 2);
  await holds(page, "Gun Punt", 1);
  await enter(page, "draw");
  await page.getByText("“draw” names no single card.").waitFor();
  await deckList(page).getByText("7 / 40–60").waitFor();

  const violation = page
    .getByRole("listitem")
    .filter({ hasText: "Harbor Sloop: 4 copies, at most 3 allowed." });
  await press(violation, "Show card");
  assert.deepEqual(await page.locator(".pointed .line-name").allTextContents(), ["Harbor Sloop"]);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Delete");
  await holds(page, "Gun Punt", 0);
  await page.keyboard.press("Control+z");
  await holds(page, "Gun Punt", 1);

  // One sloop goes; then 34 cards for the main deck, the flagship among them, and 5 stars.
  await press(page, "Repair the deck");
  await page.getByText("Repaired with 40 changes, the fewest possible.").waitFor();
  await page.getByRole("heading", { name: "Legal in Ensign", exact: true }).waitFor();
  await holds(page, "Harbor Sloop", 3);
  await page.getByRole("img", { name: /^Rank curve\. 1: \d+/ }).waitFor();

  // 1 - C(37, 5) / C(40, 5)
  await page.getByLabel("Cards to draw", { exact: true }).selectOption("Harbor Sloop");
  await page.getByRole("img", { name: /by turn\. Start: 34%/ }).waitFor();
  await press(page, "Draw a sample hand");
  await press(page, "Draw a card");
  assert.equal(await page.getByRole("list", { name: "Hand" }).getByRole("img").count(), 6);
  await page.keyboard.press("Escape");

  await chooseFromMenu(page, "Print");
  await page.getByText("45 cards on 5 sheets").waitFor();
  const { width, height } = await page.locator(".print-sheet img").first().boundingBox();
  assert.deepEqual(
    [width, height].map((pixels) => Math.round((pixels / 96) * 254)),
    [630, 880],
  );
  const pdf = (await page.pdf({ format: "Letter" })).toString("latin1");
  assert.equal(pdf.match(/\/Type \/Page\b/g).length, 5);
});

journey("a list is pasted, mended, dropped and exported", async ({ visit }) => {
  const page = await visit("/build");
  const send = (kind, text) =>
    deckList(page).evaluate(
      (target, [kind, text]) => {
        const data = new DataTransfer();
        data.items.add(...(kind === "drop" ? [new File([text], "deck.csv")] : [text, "text/plain"]));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        target.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, init));
      },
      [kind, text],
    );
  await send("paste", "3 Harbor Sloop\n2x Gun Brigg\n");
  await page.getByText("3 cards read, with trouble on 1 line.").waitFor();
  await press(page, "Use 2 × Gun Brig");
  await page.getByText("Imported 5 cards.").waitFor();
  await holds(page, "Gun Brig", 2);

  await send("drop", "name,count\nGun Brig,1\nGuiding Star,5\n");
  await press(page, "Add to the deck");
  await holds(page, "Gun Brig", 3);
  await deckList(page).getByText("5 / 5").waitFor();
  await press(page, "One more Harbor Sloop");
  await press(page.locator(".toast", { hasText: "Imported 6 cards." }), "Undo");
  await holds(page, "Guiding Star", 0);
  await holds(page, "Harbor Sloop", 4);
  await page.keyboard.press("Control+z");
  await press(page, "One less Harbor Sloop");

  await page.getByLabel("Deck name").fill("Über Fleet");
  await press(page, "Export");
  const { paths } = await (await page.request.get("/openapi.json")).json();
  const offered = await page
    .getByLabel("Kind of file")
    .locator("option")
    .evaluateAll((all) => all.map(({ value }) => value));
  assert.deepEqual(
    offered.toSorted(),
    paths["/api/v1/decks/export"].post.parameters[0].schema.enum.toSorted(),
  );
  await page.getByLabel("Kind of file").selectOption("Cockatrice");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(download.suggestedFilename(), "Über Fleet.cod");
  const imported = await call("POST", "/decks/import?format=ensign", {
    body: await readFile(await download.path(), "utf8"),
  });
  assertCards(imported, { "harbor-sloop": 3, "gun-brig": 3, "guiding-star": 5 });
});

mainJourney("a starter is forked, changed, restored and shared", async ({ visit }) => {
  const user = await register();
  const page = await visit("/decks/ensign-iron-wall?view=list", { user });
  await press(page, "Fork");
  await press(page, "One less Guiding Star");
  await page.keyboard.press("Control+s");
  await savedAs(page, 2);

  await chooseFromMenu(page, "History");
  await page.getByRole("dialog").getByText("−1 Guiding Star").waitFor();
  await page.getByRole("button", { name: /^Revision 1/ }).click();
  await press(page, "Restore revision 1");
  await savedAs(page, 3);
  await holds(page, "Guiding Star", 5);

  await press(page, "Share");
  await page.getByLabel("Who can see this deck").selectOption("unlisted");
  const stranger = await visit(`${await page.getByLabel("Link to the deck").inputValue()}?view=list`);
  await stranger.getByRole("heading", { name: "Legal in Ensign", exact: true }).waitFor();
  await stranger.getByRole("link", { name: "Edit a copy" }).click();
  await holds(stranger, "Guiding Star", 5);
});

journey("an import keeps each line's count, and a JSON export's format and notes", async ({ visit }) => {
  const page = await visit("/build");
  const paste = async (text) => {
    await press(page, "Import");
    await page.getByRole("textbox", { name: "Deck list" }).fill(text);
    await press(page, "Read the list");
  };
  await paste("Harbr Sloop 3\n3 Spyglass, 2 Chian Shot");
  await press(page, "Use 3 × Harbor Sloop");
  await press(page, "Use 2 × Chain Shot");
  await holds(page, "Harbor Sloop", 3);
  await holds(page, "Spyglass", 3);
  await holds(page, "Chain Shot", 2);

  const body = {
    name: "Mine",
    description: "Sail close.",
    format: "commander",
    cards: list({ "gun-brig": 2 }),
  };
  await paste(JSON.stringify(await call("POST", "/decks/export?as=json", { body })));
  await press(page, "Replace the deck");
  await page.getByRole("heading", { name: "Not legal in Commander" }).waitFor();
  await chooseFromMenu(page, "Notes and tags");
  assert.equal(await page.getByLabel("Notes", { exact: true }).inputValue(), "Sail close.");
});
