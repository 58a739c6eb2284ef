// The real server on an empty database. A debug build serves the app from this folder.

import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const WEB = resolve(import.meta.dirname, "../..");
export const BINARY = resolve(process.env.QUARTERDECK_BIN ?? join(WEB, "../target/debug/quarterdeck"));
const POSTGRES = process.env.QUARTERDECK_WEB_POSTGRES;

/** Gives the service's `origin`, `admin` to run an admin's command on its database, and `stop`. */
export const startServer = () => (POSTGRES ? startTwoNodes() : startOnSqlite());

/** With `isEmbedded`, it serves the app as a release does. */
export async function startOnSqlite({ isEmbedded = false } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "quarterdeck-web-"));
  const node = await startNode(`sqlite://${join(folder, "test.db")}`, isEmbedded);
  const stop = async () => {
    await node.stop();
    await rm(folder, { recursive: true });
  };
  return { ...node, stop };
}

async function startTwoNodes() {
  const sql = (statement) => execFileSync("psql", ["--quiet", "--command", statement, POSTGRES]);
  const name = `web_${randomUUID().replaceAll("-", "")}`;
  sql(`CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'UTF8'`);
  const url = new URL(POSTGRES);
  url.pathname = name;
  const nodes = await Promise.all([startNode(url.href), startNode(url.href)]);
  const balancer = await startBalancer(nodes.map(({ origin }) => origin));
  const stop = async () => {
    balancer.closeAllConnections();
    balancer.close();
    await Promise.all(nodes.map((node) => node.stop()));
    sql(`DROP DATABASE ${name} WITH (FORCE)`);
  };
  return { ...nodes[0], origin: `http://127.0.0.1:${balancer.address().port}`, stop };
}

/** Round robin by request, so that a page reads from one node what it wrote to the other. */
async function startBalancer(origins) {
  let requests = 0;
  const balancer = createServer((incoming, outgoing) => {
    const { method, headers, url: path } = incoming;
    const forwarded = request(origins[requests++ % origins.length], { method, headers, path }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    forwarded.on("error", () => outgoing.destroy());
    outgoing.on("close", () => forwarded.destroy());
    incoming.pipe(forwarded);
  });
  await once(balancer.listen(0, "127.0.0.1"), "listening");
  return balancer;
}

async function startNode(database, isEmbedded = false) {
  const env = {
    ...process.env,
    DATABASE_URL: database,
    QUARTERDECK_BIND: "127.0.0.1:0",
    QUARTERDECK_RATE_LIMIT: "on",
    QUARTERDECK_WEB_DIR: isEmbedded ? undefined : join(WEB, "app"),
  };
  const child = spawn(BINARY, ["serve"], { env, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  child.once("exit", () => process.off("exit", kill));
  const origin = await new Promise((found, failed) => {
    let output = "";
    const read = (chunk) => {
      output += chunk;
      const address = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(output);
      if (address) found(address[1]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.once("error", failed);
    child.once("exit", () => failed(new Error(`The server stopped:\n${output}`)));
  });
  const stop = async () => kill() && (await once(child, "exit"));
  const admin = (...args) => promisify(execFile)(BINARY, ["admin", ...args], { env });
  return { origin, admin, stop };
}
