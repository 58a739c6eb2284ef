import assert from "node:assert/strict";
import { holds, press } from "./support/editor.js";
import { publishFormat, publishGuilds } from "./support/guilds.js";
import { admin, call, enterCredentials, journey, mainJourney, register } from "./support/harness.js";

/** Publishes a game, and gives a function that saves a public deck in it from an object of slugs and counts. */
async function game(id) {
  const designer = await register();
  await publishGuilds(designer, id);
  await publishFormat(designer, id);
  return async (user, name, counts, details = {}) => {
    const cards = Object.entries(counts).map(([slug, count]) => ({ card: `${id}.${slug}`, count }));
    const body = { name, format: id, visibility: "public", cards, ...details };
    return `/decks/${(await call("POST", "/decks", { user, body })).id}`;
  };
}

const tileNames = (page) => page.locator(".deck-tile a").allTextContents();

mainJourney(
  "a reader likes, comments on and reports a deck, and its author and an admin answer",
  async ({ visit }) => {
    const save = await game("talk");
    const [author, reader, moderator] = [await register(), await register(), await register()];
    await admin("promote", moderator.username);
    const description =
      "## Plan\nLead with [[Anvil]]. <img src=/x> ![map](https://elsewhere.example/map.png)";
    const path = await save(author, "Hammers", { "mira-the-smith": 1, anvil: 4 }, { description });

    const page = await visit(path);
    const writeUp = page.getByRole("region", { name: "Write-up" });
    await writeUp.getByRole("heading", { name: "Plan" }).waitFor();
    await writeUp.getByText("<img src=/x>").waitFor();
    assert.equal(await writeUp.locator("img").count(), 0);
    await writeUp.getByRole("link", { name: "Anvil" }).click();
    await press(page.getByRole("dialog", { name: "Anvil" }), "Close");

    await press(page, "Like (0 likes)");
    await enterCredentials(page, reader.username);
    await page.getByRole("button", { name: "Like (1 like)", pressed: true }).waitFor();
    for (const text of ["Try **[[Owl]]**", "Buy pills"]) {
      await page.getByLabel("Your comment").fill(text);
      await press(page, "Post");
      await page.locator(".comments").getByText(text.slice(0, 3)).waitFor();
    }
    await page.getByRole("region", { name: "Comments" }).getByRole("link", { name: "Owl" }).waitFor();

    const own = await visit(path, { user: author });
    await own
      .getByRole("button", { name: `Report ${reader.username}'s comment` })
      .last()
      .click();
    await own.getByLabel("What is wrong with it?").fill("An advert");
    await press(own, "Send the report");
    await own.getByText("The admins have your report.").waitFor();
    await press(own, "Turn comments off");
    await own.getByText("Comments are turned off.").waitFor();

    const reports = await visit("/account", { user: moderator });
    await reports.getByRole("link", { name: "Reports" }).click();
    const report = reports.getByRole("article", { name: "Comment: Buy pills" });
    await report.getByText("Buy pills").waitFor();
    await press(report, "Take down");
    await press(reports.getByRole("dialog"), "Take it down");
    await reports.getByText("No reports here").waitFor();
    await page.reload();
    await page.getByRole("heading", { name: "1 comment" }).waitFor();
  },
);

journey(
  "a player finds decks, learns from their usage and builds with the cards that they own",
  async ({ visit }) => {
    const save = await game("learn");
    const [author, user] = [await register(), await register()];
    const liked = await save(author, "Hammers", { "mira-the-smith": 1, anvil: 2, "iron-ward": 2 });
    await save(author, "Wardens", { "mira-the-smith": 1, anvil: 3, "iron-warden": 1 });
    await save(author, "Owls", { "odo-the-seer": 1, anvil: 1, owl: 3 });
    await save(author, "Unfinished", { "mira-the-smith": 1, anvil: 1 });
    await call("PUT", `${liked}/like`, { user });

    const page = await visit("/cards/learn.owl", { user });
    const usage = page.getByRole("region", { name: "Usage" });
    await usage.getByRole("listitem").filter({ hasText: "Standard" }).getByText("33%").waitFor();
    await usage.getByRole("link", { name: "Most played in Standard" }).click();
    await page
      .getByRole("list", { name: "Most played leaders" })
      .getByRole("link", { name: "Mira the Smith" })
      .click();
    await page.getByRole("button", { name: "Remove the filter: Led by Mira the Smith" }).waitFor();
    await page.locator(".deck-tile").first().waitFor();
    assert.deepEqual(await tileNames(page), ["Hammers", "Wardens"]);
    await page.getByLabel("How the card counts").selectOption("without");
    await page.getByLabel("Filter by a card").fill("iron warden");
    await page.getByLabel("Filter by a card").press("Enter");
    await page.getByRole("link", { name: "Wardens" }).waitFor({ state: "detached" });
    await page.getByRole("link", { name: "Hammers" }).click();
    await page.getByRole("region", { name: "Similar decks" }).getByText("Has 2 of these 3 cards").waitFor();
    await page.getByRole("link", { name: author.username }).click();
    await page.getByText("4 public decks · 1 like").waitFor();

    await page.goto("/collection?system=learn");
    await press(page, "Import a list");
    await page
      .getByRole("dialog")
      .getByLabel("Cards")
      .fill("1 Mira the Smith\n1 Anvil\n3 Iron Warden\n2 Anvl");
    await press(page, "Import");
    await page.getByText("Recorded 5 copies of 3 cards.").waitFor();
    await press(page, "Close");
    const saved = page.waitForResponse((response) => response.request().method() === "PATCH");
    await press(page, "One more Scroll");
    await saved;
    await page.goto(liked);
    await page.getByText("3 cards missing from your collection").waitFor();

    await page.goto("/build?add=learn.mira-the-smith");
    const suggestions = page.getByRole("region", { name: "Suggestions" });
    await suggestions.getByRole("button", { name: "Take 2 Iron Ward" }).waitFor();
    await page.getByLabel("Owned", { exact: true }).check();
    await suggestions.getByRole("button", { name: "Take 2 Iron Ward" }).waitFor({ state: "detached" });
    await page.getByRole("search").getByText("4 cards").waitFor();
    await press(suggestions, "Take 3 Anvil");
    await holds(page, "Anvil", 3);
    await page.getByText("2 cards missing from your collection").waitFor();
  },
);
