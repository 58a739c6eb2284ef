// The scripts as the binary sends them. The other tests read them from disk, comments and all.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { parse } from "espree";
import { journey } from "./support/harness.js";
import { startOnSqlite } from "./support/server.js";

const APP = new URL("../app/", import.meta.url);
const MOST_EDITOR_BYTES = 70_000;

function syntaxOf(script) {
  const tree = parse(script, { ecmaVersion: "latest", sourceType: "module" });
  return JSON.stringify(tree, (key, value) => {
    if (key === "start" || key === "end") return undefined;
    return typeof value === "bigint" ? `${value}n` : value;
  });
}

journey(
  "the editor's first load is small, and every script means what its source does",
  async ({ visit }) => {
    const server = await startOnSqlite({ isEmbedded: true });
    try {
      const page = await visit(`${server.origin}/build`);
      await page.getByRole("button", { name: "Repair the deck" }).waitFor();
      const loaded = await page.evaluate(() =>
        performance.getEntriesByType("resource").map((each) => each.toJSON()),
      );
      const code = loaded.filter(({ name }) => /\.(js|css)$/.test(name));
      const bytes = code.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);
      assert.ok(code.some(({ name }) => name.endsWith("/editor/page.js")));
      assert.ok(bytes < MOST_EDITOR_BYTES, `${bytes} bytes in ${code.length} files`);

      const scripts = (await readdir(APP, { recursive: true })).filter((file) => file.endsWith(".js"));
      for (const file of scripts) {
        const sent = await fetch(`${server.origin}/app/${file}`, {
          headers: { "Accept-Encoding": "identity" },
        });
        const source = await readFile(new URL(file, APP), "utf8");
        assert.ok(
          syntaxOf(await sent.text()) === syntaxOf(source),
          `${file} differs, or the binary is stale`,
        );
      }
    } finally {
      await server.stop();
    }
  },
);
