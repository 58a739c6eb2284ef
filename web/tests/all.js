// Runs every test file in one process, so that Playwright and the browser start once.

import { readdirSync } from "node:fs";
import { before } from "node:test";
import { loadTestFile } from "./support/harness.js";

const files = readdirSync(import.meta.dirname, { recursive: true }).filter((file) =>
  file.endsWith(".test.js"),
);

async function loadAll() {
  for (const file of files.sort()) await loadTestFile(new URL(file, import.meta.url).href);
}

// No test starts until all are declared, or the run could end between two files.
const loaded = loadAll();
before(() => loaded);
