import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseMarkup } from "../app/cards/markup.js";

const { symbols, cases } = JSON.parse(
  readFileSync(new URL("../../crates/cards/src/markup/cases.json", import.meta.url), "utf8"),
);

test("pages read markup as the server does", () => {
  for (const [text, expected] of cases) {
    const runs = [];
    for (const span of parseMarkup(text, symbols)) {
      const flags = [span.isBold && "b", span.isItalic && "i", span.symbol && "s"].filter(Boolean).join("");
      if (runs.at(-1)?.flags !== flags) runs.push({ flags, shown: "" });
      runs.at(-1).shown += span.symbol?.text ?? span.text;
    }
    assert.equal(runs.map(({ flags, shown }) => (flags ? `{${flags}:${shown}}` : shown)).join(""), expected);
  }
});
