// Art, symbols, frames and PDFs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { publishGame } from "./support/decks.js";
import { press } from "./support/editor.js";
import { call, journey, mainJourney, register } from "./support/harness.js";

const unit = (name, text = "", cost = 1) => ({ name, type: "unit", cost, text });

/** A PNG of one colour. */
async function picture(page, name, colour) {
  const url = await page.evaluate((colour) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 60, height: 40 });
    Object.assign(canvas.getContext("2d"), { fillStyle: colour }).fillRect(0, 0, 60, 40);
    return canvas.toDataURL();
  }, colour);
  return { name, mimeType: "image/png", buffer: Buffer.from(url.split(",")[1], "base64") };
}

function zipOf({ name, buffer }) {
  const script =
    "import io, sys, zipfile\nout = io.BytesIO()\nwith zipfile.ZipFile(out, 'w') as archive: " +
    "archive.writestr(sys.argv[1], sys.stdin.buffer.read())\nsys.stdout.buffer.write(out.getvalue())";
  return {
    name: "art.zip",
    mimeType: "application/zip",
    buffer: execFileSync("python3", ["-c", script, name], { input: buffer }),
  };
}

/** Waits until a card's window is mostly red (0), green (1) or blue (2). */
const shows = (page, name, channel) =>
  page.waitForFunction(
    ([name, channel]) => {
      const image = document.querySelector(`img[alt="${name}"]`);
      if (!image?.naturalWidth) return false;
      const context = new OffscreenCanvas(63, 88).getContext("2d");
      context.drawImage(image, 0, 0, 63, 88);
      const pixel = [...context.getImageData(31, 30, 1, 1).data].slice(0, 3);
      return pixel.every((part, index) => (index === channel ? part > 230 : part < 25));
    },
    [name, channel],
  );

mainJourney(
  "a designer uploads art, and it shows wherever the card does",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    await publishGame(user, "inks", "Inks", [unit("Mast"), unit("Oar"), unit("Sail")]);
    await call("PATCH", "/systems/inks", { user, body: { visibility: "private" } });
    expectRefusal(422, /\/sets\/core\/art/);
    const page = await visit("/designer/systems/inks", { user });
    await page.getByRole("link", { name: /^Art of/ }).click();
    await page.getByText("0 of 3 cards with art").waitFor();
    const files = [await picture(page, "mast.png", "#f00"), await picture(page, "Keel.png", "#f00")];
    await page
      .locator("input[multiple]")
      .setInputFiles([...files, zipOf(await picture(page, "Oar.png", "#0f0"))]);
    await page.getByText("2 pictures stored.").waitFor();
    await page.getByText("Keel.png: No card of the set").waitFor();
    await shows(page, "Mast", 0);
    await shows(page, "Oar", 1);

    await page
      .getByRole("listitem", { name: "Oar" })
      .locator("input")
      .setInputFiles(await picture(page, "any.png", "#00f"));
    await shows(page, "Oar", 2);
    await press(page, "Remove the art of Mast");
    await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
    await page.getByText("1 of 3 cards with art").waitFor();

    for (const path of ["/cards?system=inks", "/cards/inks.oar"]) {
      await page.goto(path);
      await shows(page, "Oar", 2);
    }
  },
);

journey(
  "a designer adds a symbol and a frame's colours, and prints the set",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    await publishGame(user, "coins", "Coins", [unit("Purse", "**Spend:** gain 2[coin]. <img src=x>", 3)]);
    const page = await visit("/designer/systems/coins/look", { user });
    await press(page, "Add [coin]");
    await page.getByLabel("Shown as").fill("¢");
    await page.getByLabel("Coloured by").selectOption("cost");
    await page.getByLabel("Colour", { exact: true }).fill("#00ff00");
    await press(page, "Save the look");
    await page.getByText("The look is saved.").waitFor();
    assert.deepEqual((await call("GET", "/systems/coins", { user })).frame, {
      attribute: "cost",
      colours: { 3: "#00ff00" },
    });

    await page.goto("/cards/coins.purse");
    const text = page.locator(".rules-text");
    assert.equal(await text.textContent(), "Spend: gain 2¢. <img src=x>");
    assert.equal(await text.locator("strong").textContent(), "Spend:");
    assert.equal(await text.getByRole("img", { name: "coin" }).textContent(), "¢");

    const cards = [{ card: "coins.purse", count: 2 }];
    const deck = await call("POST", "/decks", { user, body: { name: "Change", format: "coins", cards } });
    await page.goto(`/decks/${deck.id}/print`);
    await press(page, "PDF with cut marks");
    const [ofDeck] = await Promise.all([page.waitForEvent("download"), press(page, "Download the PDF")]);
    assert.equal(ofDeck.suggestedFilename(), "Change.pdf");

    await page.goto("/designer/systems/coins");
    await page.getByRole("button", { name: /^Print (?!all)/ }).click();
    expectRefusal(422, /print\.pdf/);
    await page.getByLabel("Only cards changed since version").fill("99");
    await press(page, "Download the PDF");
    await page.getByText("There is no version 99.").waitFor();
    await page.getByLabel("Only cards changed since version").fill("");
    await page.getByLabel("Multiplied by").selectOption("Cost");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.waitForRequest(/copies_from=cost/),
      press(page, "Download the PDF"),
    ]);
    assert.match(await readFile(await download.path(), "latin1"), /^%PDF-.*%%EOF\n$/s);
  },
);
