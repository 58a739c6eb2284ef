import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const WEB = resolve(import.meta.dirname, "../..");
const BINARY = resolve(process.env.QUARTERDECK_BIN ?? join(WEB, "../target/debug/quarterdeck"));

/** Runs the real server on a free port and an empty database. A debug build serves the app from this folder. */
export async function startServer() {
  const folder = await mkdtemp(join(tmpdir(), "quarterdeck-web-"));
  const env = {
    ...process.env,
    DATABASE_URL: `sqlite://${join(folder, "test.db")}`,
    QUARTERDECK_BIND: "127.0.0.1:0",
    QUARTERDECK_WEB_DIR: join(WEB, "app"),
  };
  const child = spawn(BINARY, ["serve"], { env, stdio: ["ignore", "pipe", "pipe"] });
  process.once("exit", () => child.kill("SIGKILL"));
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
  const stop = async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
    await rm(folder, { recursive: true });
  };
  return { origin, stop };
}
