// Times the package on each system's lists, which come on standard input. `offline.py` starts this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readFile, readdir } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { load } from "../crates/wasm/dist/node.js";

const API = `${process.argv[2]}/api/v1`;
const DIST = new URL("../crates/wasm/dist/", import.meta.url);

/** The median, in milliseconds. */
async function time(rounds, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work(round);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[rounds >> 1];
}

/** The time that this thread has spent on a core, in milliseconds. A busy machine does not add to it. */
const threadTime = () => Number.parseInt(readFileSync("/proc/thread-self/schedstat", "utf8")) / 1e6;

const names = (await readdir(DIST)).filter((name) => /\.(js|wasm)$/.test(name));
const sizes = await Promise.all(
  names.map(async (name) => gzipSync(await readFile(new URL(name, DIST))).length),
);
console.log(`Package: ${Math.round(sizes.reduce((sum, size) => sum + size) / 1000)} kB in gzip`);

for (const [system, lists] of Object.entries(await json(process.stdin))) {
  const bulk = await (await fetch(`${API}/systems/${system}/bulk`)).text();
  let catalogue;
  const loadAndJudge = async () => {
    catalogue = await load(bulk);
    assert.ok(catalogue.validate(lists[0]).legal);
  };
  const before = { thread: threadTime(), process: process.cpuUsage() };
  const first = await time(1, loadAndJudge);
  const ownCpu = threadTime() - before.thread;
  const { user, system: kernel } = process.cpuUsage(before.process);
  const later = await time(9, loadAndJudge);
  const offline = await time(5000, (round) => catalogue.validate(lists[round % lists.length]));
  const online = await time(500, async (round) => {
    const request = { method: "POST", headers: { "Content-Type": "application/json" } };
    const { format, cards } = lists[round % lists.length];
    const response = await fetch(`${API}/decks/validate`, {
      ...request,
      body: JSON.stringify({ format, cards }),
    });
    assert.ok((await response.json()).legal);
  });
  console.log(`${system}, ${JSON.parse(bulk).total} cards:`);
  console.log(`  load and first verdict: ${first.toFixed(0)} ms at first, then ${later.toFixed(0)} ms`);
  console.log(
    `  CPU of the first: ${ownCpu.toFixed(0)} ms, or ${((user + kernel) / 1000).toFixed(0)} ms with the compiler's threads`,
  );
  console.log(
    `  verdict: ${offline.toFixed(3)} ms, ${(offline / online).toFixed(2)} of a request on loopback`,
  );
}
