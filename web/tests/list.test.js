import assert from "node:assert/strict";
import { test } from "node:test";
import { countAt, difference, merge, plus, withCount } from "../app/decks/list.js";

const KINDS = [{}, { zone: "side" }, { printing: "core", category: "Ramp" }];
const PLACES = ["a", "b"].flatMap((card) => KINDS.map((kind) => ({ card, ...kind })));
const counts = (list) => PLACES.map((place) => countAt(list, place));

/** Short lists that name a place several times, from a fixed seed. */
function* triples() {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const list = () => Array.from({ length: below(7) }, () => ({ ...PLACES[below(6)], count: 1 + below(3) }));
  for (let round = 0; round < 500; round++) yield [list(), list(), list()];
}

test("a difference turns one list into the other", () => {
  for (const [from, to] of triples()) {
    const { add, remove } = difference(from, to);
    const removals = remove.map((entry) => ({ ...entry, count: -entry.count }));
    assert.deepEqual(counts(plus(from, [...add, ...removals])), counts(to));
  }
});

test("a merge takes my count where I changed it, and theirs elsewhere", () => {
  for (const lists of triples()) {
    const [base, mine, theirs] = lists.map(counts);
    assert.deepEqual(
      counts(merge(...lists)),
      mine.map((count, place) => (count === base[place] ? theirs[place] : count)),
    );
  }
});

test("a count stays within what the API takes", () => {
  assert.deepEqual(withCount([], { card: "a" }, 1000), [{ card: "a", count: 999 }]);
  assert.deepEqual(plus([{ card: "a", count: 1 }], [{ card: "a", count: -2 }]), []);
});
