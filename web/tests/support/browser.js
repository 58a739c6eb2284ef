import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return paths.find(existsSync) ?? assert.fail(`${names[0]} is not on the PATH.`);
}

const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      // The headless shell takes a third less CPU than the whole browser.
      executablePath: findProgram("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
      args: ["--disable-gpu"],
    }),
  // This channel drives a stock Firefox over WebDriver BiDi. Playwright is held at 1.64, since later versions send
  // `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks.
  firefox: () =>
    firefox.launch({ channel: "moz-firefox", executablePath: findProgram("firefox-esr", "firefox") }),
};

export function launchBrowser() {
  const name = process.env.QUARTERDECK_WEB_BROWSER ?? "chromium";
  assert.ok(name in LAUNCHERS, "QUARTERDECK_WEB_BROWSER is chromium or firefox.");
  return LAUNCHERS[name]();
}
