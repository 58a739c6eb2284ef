// Reprints, back faces, rulings and spoilers, on the card page and in the editor.

import assert from "node:assert/strict";
import { publishGame } from "./support/decks.js";
import { enter, holds, press, savedAs } from "./support/editor.js";
import { call, journey, register } from "./support/harness.js";

journey(
  "a card shows each printing, its back and its rulings, and a deck chooses a printing",
  async ({ visit }) => {
    const user = await register();
    const gull = { name: "Gull Keeper", type: "unit", back_name: "Storm Gull", back_text: "It flies." };
    await publishGame(user, "gulls", "Gulls", [gull]);
    const artists = {
      attributes: { artist: "text", flavor: "text" },
      fields: { artist: { per_printing: true }, flavor: { per_printing: true } },
    };
    await call("PATCH", "/systems/gulls", { user, body: artists });
    const upload = (set, cards) =>
      call("PUT", `/systems/gulls/sets/${set}`, { user, body: JSON.stringify(cards) });
    await upload("core", [
      { ...gull, number: 1, artist: "Jo", flavor: "Calm.", rulings: "2026-03-01: It can block." },
    ]);
    await upload("gale", [
      { ...gull, number: 9, artist: "Al", flavor: "Windy." },
      { name: "Mast", type: "unit" },
    ]);

    const page = await visit("/designer/systems/gulls", { user });
    await press(page, "Edit the details of gale");
    await page.getByLabel("Release date").fill("2999-03-01");
    await press(page, "Save the set");
    await page.getByText("due 1 Mar 2999").waitFor();
    await page.getByRole("link", { name: "Edit Gulls" }).click();
    await page.getByLabel("Bar spoilers").check();
    await press(page, "Save the format");
    await page.getByText("The format is saved.").waitFor();
    await page.goto("/cards/gulls.mast");
    await page.getByText("This card is a spoiler").waitFor();
    await page.getByText("Gulls: not legal").waitFor();

    await page.goto("/cards/gulls.gull-keeper");
    await page.getByRole("region", { name: "Back face" }).getByText("It flies.").waitFor();
    await page.getByRole("region", { name: "Rulings" }).getByText("1 Mar 2026 It can block.").waitFor();
    await page.getByText("Windy.").waitFor();
    await press(page, "Show the printing in core");
    await page.getByText("Calm.").waitFor();
    await press(page, "Turn it over");
    const back = new URL(
      await page
        .getByRole("img", { name: "Storm Gull" })
        .evaluate((image) => image.decode().then(() => image.src)),
    );
    assert.deepEqual([back.searchParams.get("set"), back.searchParams.get("face")], ["core", "back"]);

    const deck = await call("POST", "/decks", { user, body: { name: "Flock", format: "gulls", cards: [] } });
    await page.goto(`/decks/${deck.id}/edit`);
    await enter(page, "2x storm gull");
    await holds(page, "Gull Keeper", 2);
    await page.getByLabel("Printing of Gull Keeper").selectOption("CORE 1");
    await enter(page, "gull keeper");
    await holds(page, "Gull Keeper", 3);
    await press(page, "Save");
    await savedAs(page, 2);
    const { cards } = await call("GET", `/decks/${deck.id}`, { user });
    assert.deepEqual(cards, [{ card: "gulls.gull-keeper", count: 3, printing: "core" }]);
  },
);
