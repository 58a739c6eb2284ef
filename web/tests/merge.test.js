import assert from "node:assert/strict";
import { test } from "node:test";
import { formatJson } from "../app/designer/format/json.js";
import { mergeValues } from "../app/designer/merge.js";

test("a merge of two formats keeps what each side added, changed and removed", () => {
  const [size, copies, ban, budget] = ["size", "copies", "ban", "budget"].map((code) => ({ code }));
  const base = { name: "A", anchors: { leader: "a", partner: "b" }, sets: ["x"], rules: [size, copies] };
  const mine = { name: "Mine", anchors: { leader: "a" }, sets: [], rules: [size, copies, ban] };
  const theirs = {
    name: "Theirs",
    anchors: { leader: "c", partner: "b" },
    sets: ["x", "y"],
    rules: [budget, size],
  };
  assert.deepEqual(mergeValues(base, mine, theirs), {
    name: "Mine",
    anchors: { leader: "c" },
    sets: ["y"],
    rules: [budget, size, ban],
  });
});

test("formatted JSON reads back as it was, and a short rule takes one line", () => {
  const rule = { code: "a", message: 'Odd [\n "text" \n] {', one_of: [1, 2] };
  const value = { extends: null, anchors: {}, rules: [rule, { plus: Array(30).fill(rule) }] };
  assert.deepEqual(JSON.parse(formatJson(value)), value);
  assert.ok(formatJson({ rules: [{ code: "a", max: 1 }] }).includes('{"code": "a", "max": 1}'));
});
