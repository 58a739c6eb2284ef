// The format editor.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { KINDS, LIMITED_MEASURE, ON_ANY_RULE } from "../app/designer/format/language.js";
import { press } from "./support/editor.js";
import { ANCHORS, publishFormat, publishGuilds, RULES } from "./support/guilds.js";
import { call, journey, register } from "./support/harness.js";

const group = (scope, name) => scope.getByRole("group", { name, exact: true });
/** A control by its JSON pointer. */
const at = (page, pointer) => page.locator(`[name="${pointer}"]`);

/** Adds a field to the rule or the measure at a pointer. */
const addField = (page, pointer, label) =>
  at(page, pointer).getByLabel("Add a field").last().selectOption(label);

test("the form has every field of the rule language", async () => {
  const document = await readFile(new URL("../../openapi/openapi.json", import.meta.url));
  const { Rule, RuleMeasure } = JSON.parse(document).components.schemas;
  const fieldsOf = ({ usual, optional }) => [...usual, ...optional];
  assert.deepEqual(
    new Set(["kind", "code", ...ON_ANY_RULE, ...[...KINDS.values()].flatMap(fieldsOf)]),
    new Set(Object.keys(Rule.properties)),
  );
  assert.deepEqual(new Set(fieldsOf(LIMITED_MEASURE)), new Set(Object.keys(RuleMeasure.properties)));
});

journey(
  "a nested rule is written by form, and tried on a list as it is typed",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    await publishGuilds(user, "form");
    // A rule is unsound until it has been typed to its end.
    expectRefusal(422, /\/decks\/(validate|stats)/);
    const page = await visit("/designer/systems/form/format", { user });
    const trial = page.getByRole("complementary", { name: "Trial" });
    await page.getByLabel("Name", { exact: true }).fill("By form");
    await trial.getByRole("textbox").fill("Mira the Smith\n2 Owl\n3x Anvil");
    await press(page, "Add an anchor");
    await page.getByLabel("Its cards").fill("zone:leader");

    await press(page, "Add a rule");
    await at(page, "/rules/0/kind").selectOption("Add up");
    await at(page, "/rules/0/code").fill("influence");
    await at(page, "/rules/0/of").fill("-guild:$leader");
    await at(page, "/rules/0/attribute").selectOption("influence");
    await page.getByLabel("Kind of amount: At most").selectOption("taken from the deck");
    await group(page, "At most").getByLabel("Which cards").fill("zone:leader");
    await at(page, "/rules/0/max/attribute").selectOption("allowance");
    await trial.getByText("6 / up to 4").waitFor();
    await trial.getByRole("heading", { name: "Not legal in this format" }).waitFor();

    await addField(page, "/rules/0", "Added to the total");
    await page.getByLabel("Kind of amount: Added to the total").selectOption("a sum of several");
    await page.getByLabel("Kind of amount: Added to the total, part 1").selectOption("taken from the deck");
    await addField(page, "/rules/0/plus/0", "Point list");
    await at(page, "/rules/0/plus/0/points").fill("owl -1");
    await addField(page, "/rules/0/plus/0", "Only if");
    await page.getByLabel("Kind of condition: Only if").selectOption("a total is within limits");
    await at(page, "/rules/0/plus/0/when/of").fill("id:anvil");
    await at(page, "/rules/0/plus/0/when/min").fill("3");
    await trial.getByRole("heading", { name: "Legal in this format", exact: true }).waitFor();

    await press(page, "Save the format");
    await page.getByRole("link", { name: "Edit By form" }).waitFor();
    const { anchors, rules } = await call("GET", "/formats/by-form", { user });
    assert.deepEqual(anchors, ANCHORS);
    const plus = [{ points: { owl: -1 }, when: { of: "id:anvil", min: 3 } }];
    assert.deepEqual(rules, [{ ...RULES[3], of: "-guild:$leader", plus }]);
  },
);

journey("a format is pasted as JSON, and is not lost by a slip", async ({ visit, expectRefusal }) => {
  const user = await register();
  await publishGuilds(user, "json");
  await publishFormat(user, "json", { archived: true });
  const page = await visit("/designer/systems/json/format", { user });
  await press(page, "JSON");
  const json = page.getByLabel("The format as JSON");
  const text = JSON.stringify({ system: "json", name: "Json", anchors: ANCHORS, rules: RULES });
  await json.fill(text.slice(0, -1));
  await page.getByText("This is not yet JSON").waitFor();
  await press(page, "Form");
  await page.getByRole("link", { name: "Cards", exact: true }).click();
  await press(page.getByRole("dialog", { name: "Leave without saving?" }), "Cancel");
  assert.equal(await json.inputValue(), text.slice(0, -1));

  await json.fill(text);
  await press(page, "Form");
  expectRefusal(412, /\/formats\/json/);
  await press(page, "Save the format");
  await page
    .locator(".field", { has: at(page, "/id") })
    .getByText("This id is in use")
    .waitFor();
  await at(page, "/id").fill("pasted");
  await press(page, "Save the format");
  await page.getByRole("link", { name: "Edit Json" }).waitFor();
  assert.deepEqual((await call("GET", "/formats/pasted", { user })).rules, RULES);
  assert.equal((await call("GET", "/formats/json", { user })).name, "Standard");
});

journey(
  "a ban shows its cards and its harm, and merges with an edit made elsewhere",
  async ({ visit, expectRefusal }) => {
    const user = await register();
    await publishGuilds(user, "ban");
    await publishFormat(user, "ban", { rules: [] });
    const cards = [{ card: "ban.iron-ward", count: 1 }];
    await call("POST", "/decks", { user, body: { name: "Warded", format: "ban", cards } });
    expectRefusal(422, /\/decks\/(validate|stats)/);
    const page = await visit("/designer/systems/ban/format?id=ban", { user });
    await press(page, "Add a rule");
    await at(page, "/rules/0/kind").selectOption("Forbid cards");
    await at(page, "/rules/0/code").fill("banned");
    const query = at(page, "/rules/0/of");
    await query.fill("Iron Ward");
    await page.getByText("Picks 2 cards: Iron Ward, Iron Warden.").waitFor();
    const longList = Array.from({ length: 60 }, (_, index) => `id:${index % 2 ? "owl" : "anvil"}`).join(
      " or ",
    );
    await query.fill(longList);
    await page.getByText("Picks 2 cards: Anvil, Owl.").waitFor();
    await query.fill("id:iron-wrad");
    await page.getByText("Picks no card.").waitFor();
    await press(page, "Save the format");
    const preview = page.getByRole("dialog", { name: "Before you save" });
    await preview.getByText("iron-wrad").waitFor();
    await press(preview, "Keep editing");

    await query.fill("id:iron-ward");
    await press(page, "Remove rule 1");
    await press(page, "Undo");
    const theirs = { kind: "copies", code: "copies", max: 3 };
    await call("PATCH", "/formats/ban", { user, body: { name: "Renamed", rules: [theirs] } });
    expectRefusal(412, /\/formats\/ban/);
    await press(page, "Save the format");
    await page.getByRole("region", { name: "Changed elsewhere" }).getByText("Name: Renamed").waitFor();
    await press(page, "Merge both");
    await press(page, "Save the format");
    await preview.getByText("Saving would make 1 saved deck illegal.").waitFor();
    assert.deepEqual((await call("GET", "/formats/ban")).rules, [theirs]);
    await press(preview, "Save anyway");
    await page.getByRole("link", { name: "Edit Renamed" }).waitFor();
    const ban = { kind: "forbid", code: "banned", of: "id:iron-ward" };
    assert.deepEqual((await call("GET", "/formats/ban")).rules, [theirs, ban]);
  },
);
