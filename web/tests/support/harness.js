// One browser, a fresh server for each test file, and a fresh browser profile for each visitor.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser } from "./browser.js";
import { startServer } from "./server.js";

export const PASSWORD = "correct horse battery";
/** Generous, since it only ever runs out in a failing test. */
const TIMEOUT_MS = 30_000;

let server;
let browser;
let users = 0;
/** The file that is declaring its journeys, where one process runs several. */
let declaringFile;

/** Loads a test file, whose journeys then share a server of their own. */
export async function loadTestFile(path) {
  declaringFile = path;
  await import(path);
}

async function prepareFor(file) {
  browser ??= await launchBrowser();
  if (server && server.file === file) return;
  await server?.stop();
  server = undefined;
  server = { ...(await startServer()), file };
}

after(async () => {
  await browser?.close();
  await server?.stop();
});

/** Calls the API from outside the browser, to set a scene or to check what was stored. A string is sent as a file. */
export async function call(method, path, { user, body } = {}) {
  const isFile = typeof body === "string";
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (user) headers.Authorization = `Bearer ${user.access_token}`;
  const response = await fetch(`${server.origin}/api/v1${path}`, {
    method,
    headers,
    body: isFile ? body : JSON.stringify(body),
  });
  const text = await response.text();
  assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
  return text ? JSON.parse(text) : undefined;
}

export const serverOrigin = () => server.origin;

/** Runs `quarterdeck admin`. */
export const admin = (...args) => server.admin(...args);

/** A new account, with its `username` and tokens. */
export async function register(username = `sailor${++users}`) {
  return { username, ...(await call("POST", "/auth/register", { body: { username, password: PASSWORD } })) };
}

/** Fills in the open sign-in dialog. */
export async function enterCredentials(page, username, { isNew = false } = {}) {
  const dialog = page.getByRole("dialog", { name: "Welcome aboard" });
  await dialog.getByRole("button", { name: isNew ? "New account" : "I have an account" }).click();
  await dialog.getByLabel("Username").fill(username);
  await dialog.getByLabel("Password").fill(PASSWORD);
  await dialog.getByLabel("Password").press("Enter");
  await dialog.waitFor({ state: "detached" });
}

/** Playwright's `storageState` would start a page of its own to do this, which costs as much as a short test. */
function signIn(context, user) {
  const session = JSON.stringify({ ...user, expires_at: Date.now() + user.expires_in * 1000 });
  return context.addInitScript(
    ([origin, session]) => {
      // Only the first page does it, so that signing out lasts.
      if (location.origin !== origin || localStorage.wasSignedIn) return;
      localStorage.wasSignedIn = "yes";
      localStorage["quarterdeck.session"] = session;
    },
    [server.origin, session],
  );
}

/**
 * A test that fails on any console error or uncaught exception. Its body is given:
 * - `visit(path, { user, ...contextOptions })`: a page in a new browser profile, signed in as `user` if there is one;
 * - `expectRefusal(status, pattern)`: lets requests whose URL matches fail with that status (0: no answer at all).
 */
export function journey(name, body) {
  const file = declaringFile;
  test(name, async () => {
    await prepareFor(file);
    const contexts = [];
    const faults = [];
    const refusals = [];
    const isExpected = (message) => {
      const failure = /^Failed to load resource: (?:.* status of (\d+))?/.exec(message.text());
      const matches = ({ status, pattern }) =>
        status === Number(failure[1] ?? 0) && pattern.test(message.location().url);
      return failure && refusals.some(matches);
    };
    const visit = async (path, { user, ...options } = {}) => {
      const context = await browser.newContext({
        baseURL: server.origin,
        viewport: { width: 1360, height: 860 },
        reducedMotion: "reduce",
        ...options,
      });
      contexts.push(context);
      if (user) await signIn(context, user);
      context.setDefaultTimeout(TIMEOUT_MS);
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (message) => {
        if (message.type() === "error" && !isExpected(message))
          faults.push(`${message.text()} (${message.location().url})`);
      });
      const page = await context.newPage();
      await page.goto(path);
      return page;
    };
    try {
      await body({ visit, expectRefusal: (status, pattern) => refusals.push({ status, pattern }) });
    } catch (error) {
      throw faults.length
        ? new Error(`${error.message}\nThe browser reported:\n${faults.join("\n")}`, { cause: error })
        : error;
    } finally {
      await Promise.all(contexts.map((context) => context.close()));
    }
    assert.deepEqual(faults, [], "The browser reported errors.");
  });
}

/** A journey that `npm run test:main` runs too, in another browser or on another database. */
export const mainJourney = (name, body) => journey(`${name} [main]`, body);

/** A journey that `npm run test:quick` skips. */
export function slowJourney(name, body) {
  if (process.env.QUARTERDECK_WEB_QUICK) test.skip(name);
  else journey(name, body);
}

/** Playwright's clock has to be in place before a page's scripts run, so the page is loaded again. */
export async function useFakeClock(page) {
  await page.clock.install();
  await page.reload();
}
