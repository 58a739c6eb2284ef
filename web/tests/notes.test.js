import assert from "node:assert/strict";
import { test } from "node:test";
import { lineChanges, mergeLines } from "../app/decks/notes.js";

/** A text of distinct lines, and two edits of it that each drop some lines and write new ones, from a fixed seed. */
function* edits() {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const edit = (lines, author) =>
    [null, ...lines].flatMap((line, place) => [
      ...(line && below(4) ? [line] : []),
      ...(below(3) ? [] : [`${author} ${place}`]),
    ]);
  for (let round = 0; round < 500; round++) {
    const base = Array.from({ length: below(6) }, (_, place) => `base ${place}`);
    yield [base, edit(base, "mine"), edit(base, "theirs")];
  }
}

test("the changes between two notes spell out both", () => {
  for (const [, from, to] of edits()) {
    const changes = lineChanges(from.join("\n"), to.join("\n"));
    const without = (kind) => changes.filter(({ change }) => change !== kind).map(({ line }) => line);
    assert.deepEqual(without("added"), from);
    assert.deepEqual(without("removed"), to);
  }
});

test("a merge of notes holds, in order, each line that either side wrote and neither deleted", () => {
  for (const [base, mine, theirs] of edits()) {
    const merged = mergeLines(base.join("\n"), mine.join("\n"), theirs.join("\n"))
      .split("\n")
      .filter(Boolean);
    const survives = (line) => !base.includes(line) || (mine.includes(line) && theirs.includes(line));
    assert.deepEqual(merged.toSorted(), [...new Set([...mine, ...theirs])].filter(survives).sort());
    for (const side of [mine, theirs])
      assert.deepEqual(
        merged.filter((line) => side.includes(line)),
        side.filter(survives),
      );
  }
});
