// Serves the editor. Any static host would do: the editor has no server of its own.

import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";

const {
  PORT = "5173",
  QUARTERDECK_URL = "http://127.0.0.1:8080",
  QUARTERDECK_SYSTEM = "naval",
} = process.env;
const files = (/** @type {string} */ folder) => sirv(join(import.meta.dirname, folder), { dev: true });
const app = files("app");
const packages = files("node_modules");

const server = createServer((request, response) => {
  if (request.url === "/config.json")
    response.end(JSON.stringify({ server: QUARTERDECK_URL, system: QUARTERDECK_SYSTEM }));
  else app(request, response, () => packages(request, response));
});
server.listen(Number(PORT), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
