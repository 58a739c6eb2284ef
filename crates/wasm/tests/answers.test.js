// The package gives the same answers as a real server, for the built-in games and every example format.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { BINARY, startServer } from "../../../web/tests/support/server.js";
import { QuarterdeckError, load } from "../dist/node.js";
import { generator } from "./random.js";

const EXAMPLES = join(import.meta.dirname, "../../../examples/formats");
const KINDS = ["text", "json", "csv", "code", "arena", "mtgo", "forge", "octgn"];
/** For each system. */
const LISTS = 500;
const OTHER_CALLS = 16;
const REPAIRS = 4;

let server;
let token;

before(async () => {
  server = await startServer();
  const user = { username: "designer", password: "correct horse battery" };
  token = (await ask("POST", "/auth/register", user)).access_token;
});
after(() => server.stop());

/** A string is sent as a file. */
function send(method, path, body) {
  const isFile = typeof body === "string";
  const headers = { "Content-Type": isFile ? "text/plain" : "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  return fetch(`${server.origin}/api/v1${path}`, {
    method,
    headers,
    body: isFile ? body : JSON.stringify(body),
  });
}

const refusal = ({ code, errors = [], position, suggestion }, detail) => ({
  code,
  detail,
  errors,
  position,
  suggestion,
});

/** The server's answer or its refusal. */
async function ask(method, path, body) {
  const response = await send(method, path, body);
  const answer = await response.json();
  return response.ok ? answer : refusal(answer, answer.detail);
}

/** Asserts that the package answers or refuses as the server does. Cursors are each side's own. */
async function assertSame(request, offline, online) {
  const comparable = (answer) => ({ ...answer, next_cursor: Boolean(answer.next_cursor) });
  let answer;
  try {
    answer = offline();
  } catch (error) {
    if (!(error instanceof QuarterdeckError)) throw error;
    answer = refusal(error, error.message);
  }
  const expected = await online;
  assert.deepEqual({ request, ...comparable(answer) }, { request, ...comparable(expected) });
  return [answer, expected];
}

const download = async (system) => load(await (await send("GET", `/systems/${system}/bulk`)).text());

async function compareVerdicts(catalogue, random) {
  const lists = Array.from({ length: LISTS }, random.list);
  const { items } = await ask("POST", "/decks/validate/batch", { lists });
  lists.forEach((list, index) =>
    assert.deepEqual([list, catalogue.validate(list)], [list, items[index].verdict]),
  );
  assert.equal(
    new Set(items.map(({ verdict }) => verdict.legal)).size,
    2,
    "Some lists are legal, and some not.",
  );
}

async function compareSearches(catalogue, random) {
  const system = catalogue.system.id;
  const search = random.search();
  const get = (path, query) => ask("GET", `${path}?${new URLSearchParams({ system, ...query })}`);
  const [ours, theirs] = await assertSame(search, () => catalogue.search(search), get("/cards", search));
  if (ours.next_cursor) {
    const next = () => catalogue.search({ ...search, cursor: ours.next_cursor });
    await assertSame(search, next, get("/cards", { ...search, cursor: theirs.next_cursor }));
  }
  const q = random.typo();
  assert.deepEqual(catalogue.complete(q), (await get("/cards/autocomplete", { q })).items, q);
  const zone = random.pick([undefined, "attic", ...catalogue.system.zones]);
  const asked = { ...random.list(), ...search, zone, costs: true, types: true };
  await assertSame(asked, () => catalogue.candidates(asked), ask("POST", "/decks/candidates", asked));
}

async function compareFiles(catalogue, random, kind) {
  const deck = { ...random.list(), name: "Café <run>", description: "Notes", tags: ["a"], meta: { zoom: 2 } };
  const { text, media_type } = catalogue.export(deck, kind);
  const response = await send("POST", `/decks/export?as=${kind}`, deck);
  assert.equal(text, Buffer.from(await response.arrayBuffer()).toString());
  assert.equal(media_type, response.headers.get("Content-Type"));
  const { id: format } = random.pick(catalogue.formats);
  for (const file of [text, random.damage(text)])
    await assertSame(
      file,
      () => catalogue.import(file, { format }),
      ask("POST", `/decks/import?format=${format}`, file),
    );
}

async function compareAll(catalogue, samples) {
  const random = generator(catalogue, samples);
  await compareVerdicts(catalogue, random);
  for (let call = 0; call < OTHER_CALLS; call++) await compareSearches(catalogue, random);
  for (const kind of KINDS) await compareFiles(catalogue, random, kind);
  for (let call = 0; call < REPAIRS; call++) {
    const list = random.list();
    await assertSame(list, () => catalogue.repair(list), ask("POST", "/decks/repair", list));
  }
}

for (const system of ["naval", "space-fleet"])
  test(`${system} gives the server's answers`, async () => {
    const starters = await ask("GET", `/decks?starter=true&system=${system}`);
    await compareAll(await download(system), starters.items);
  });

for (const system of await readdir(EXAMPLES))
  test(`${system} gives the server's answers`, async () => {
    const env = { ...process.env, QUARTERDECK_TOKEN: token };
    await promisify(execFile)(BINARY, ["publish", join(EXAMPLES, system), "--url", server.origin], { env });
    const catalogue = await download(system);
    const sample = catalogue.import(await readFile(join(EXAMPLES, system, "decks/sample.txt")), {
      format: system,
    });
    await compareAll(catalogue, [sample]);
  });

test("a copy that applies the changes answers as the server does after each edit", async () => {
  const put = async (path, body) => assert.ok((await send("PUT", path, body)).ok, path);
  const system = { name: "Tide", visibility: "public", zones: ["main"], types: { unit: "main" } };
  const format = (rules) => ({ system: "tide", name: "Open", visibility: "public", rules });
  const buoys = Array.from({ length: 600 }, (_, number) => `Buoy ${number},unit`);
  await put("/systems/tide", system);
  await put("/systems/tide/sets/core", "name,type\nCrab,unit\nEel,unit");
  await put("/formats/open", format([]));
  let catalogue = await download("tide");

  /** Gives the last word of each path that it had to fetch. */
  async function catchUp() {
    const paths = [];
    const before = catalogue;
    catalogue = await catalogue.refresh((path) => paths.push(path) && send("GET", path));
    assert.ok(catalogue.version > before.version);
    catalogue = await load(catalogue.save());
    const bulk = await ask("GET", "/systems/tide/bulk");
    assert.deepEqual(
      bulk.items.map(({ id }) => catalogue.card(id)),
      bulk.items,
    );
    assert.deepEqual(
      [catalogue.system, catalogue.sets, catalogue.formats],
      [bulk.system, bulk.sets, bulk.formats],
    );
    const list = {
      format: "open",
      cards: ["crab", "eel", "buoy-1"].map((slug) => ({ card: `tide.${slug}`, count: 1 })),
    };
    await assertSame(list, () => catalogue.validate(list), ask("POST", "/decks/validate", list));
    assert.equal(await catalogue.refresh((path) => send("GET", path)), catalogue);
    return paths.map((path) => /(\w+)(\?|$)/.exec(path)[1]);
  }

  await put("/systems/tide/sets/core", "name,type,text\nCrab,unit,Pinches");
  assert.deepEqual(await catchUp(), ["changes"]);
  await put("/systems/tide/sets/buoys", ["name,type", ...buoys].join("\n"));
  assert.deepEqual(await catchUp(), ["changes", "changes"]);
  await put("/formats/strict", format([{ kind: "forbid", code: "banned", of: "id:crab" }]));
  assert.deepEqual(await catchUp(), ["changes"]);
  await server.admin("take-down", "set", "tide/buoys");
  // Its owner can still see it.
  const owner = token;
  token = undefined;
  assert.deepEqual(await catchUp(), ["changes", "bulk"]);
  token = owner;
});

test("names in any script and Unicode form are found as on the server", async () => {
  const names = ["Café", "Ｆｕｌｌ", "ﬁre", "ガラス", "カラス", "한글", "Ångström", "ﷺ", "Ǆ𝔸", "Má", "Mã"];
  const system = { name: "Scripts", visibility: "public", zones: ["main"], types: { unit: "main" } };
  await ask("PUT", "/systems/scripts", system);
  await ask(
    "PUT",
    "/systems/scripts/sets/core",
    names.map((name) => ({ name, type: "unit" })),
  );
  await ask("PUT", "/formats/scripts", { system: "scripts", name: "Open", visibility: "public" });
  const catalogue = await download("scripts");
  const spellings = ["NFC", "NFD", "NFKD"].flatMap((form) => names.map((name) => name.normalize(form)));
  const file = [...spellings, "cafe", "angstrom"].map((name) => `1 ${name}`).join("\n");
  const online = ask("POST", "/decks/import?format=scripts", file);
  const [{ cards }] = await assertSame(file, () => catalogue.import(file, { format: "scripts" }), online);
  assert.equal(cards.length, names.length);
});

test("a dated rule begins at midnight, with no server", async (context) => {
  const bulk = await ask("GET", "/systems/naval/bulk");
  const ensign = bulk.formats.find(({ id }) => id === "ensign");
  ensign.rules.push({ kind: "forbid", code: "banned", of: "id:harbor-sloop", from: "2999-01-01" });
  const catalogue = await load(bulk);
  const isAllowed = () => catalogue.card("naval.harbor-sloop").legal_in.includes("ensign");
  context.mock.timers.enable({ apis: ["Date"], now: Date.parse("2998-12-31T23:59:59Z") });
  assert.equal(isAllowed(), true);
  context.mock.timers.tick(1000);
  assert.equal(isAllowed(), false);
});

test("bad input is refused with its cause, and the catalogue goes on working", async () => {
  const catalogue = await download("naval");
  await assert.rejects(load("<html>"), { code: "invalid_bulk" });
  await assert.rejects(load({ items: [] }), { code: "invalid_bulk" });
  const cards = [{ card: "naval.harbor-sloop", count: 0 }];
  assert.throws(() => catalogue.validate({ format: "ensign", cards }), {
    message: /^.cards.0.count: A count is/,
  });
  assert.throws(() => catalogue.validate({ format: "modern", cards: [] }), { code: "unknown_format" });
  assert.throws(() => catalogue.export({ format: "ensign", cards: [] }, "tts"), {
    code: "invalid_parameter",
  });
  assert.throws(() => catalogue.search({ q: "(".repeat(400) }), { code: "invalid_query" });
  assert.throws(() => catalogue.import(new Uint8Array(3 << 20), { format: "ensign" }), {
    code: "body_too_large",
  });
  const latin = Buffer.from("3\xa0Harbor Sloop", "latin1");
  assert.throws(() => catalogue.import(latin, { format: "ensign" }), { code: "invalid_encoding" });
  assert.equal(catalogue.import(latin, { format: "ensign", charset: "latin1" }).cards[0].count, 3);
  assert.throws(
    () => catalogue.import(latin, { format: "ensign", charset: "klingon" }),
    /no encoding klingon/,
  );
  const marked = Buffer.from("\ufeff2 Gun Brig", "utf16le");
  assert.equal(catalogue.import(marked, { format: "ensign", charset: "latin1" }).cards[0].count, 2);
});

test("what a browser loads is under 600 kB in gzip", async () => {
  const dist = join(import.meta.dirname, "../dist");
  let size = 0;
  for (const name of await readdir(dist))
    if (/\.(js|wasm)$/.test(name)) size += gzipSync(await readFile(join(dist, name))).length;
  assert.ok(size < 600_000, `It is ${size} bytes.`);
});
