// Keeps the editor's own files, so that it opens with no connection.

const CACHE = "editor";
const MODULES = [
  "account.js",
  "cards.js",
  "config.js",
  "decks.js",
  "dom.js",
  "editor.js",
  "main.js",
  "sync.js",
];
const PACKAGE = [
  "browser.js",
  "catalogue.js",
  "changes.js",
  "encoding.js",
  "error.js",
  "instance.js",
  "quarterdeck.wasm",
];
const FILES = [
  "",
  "config.json",
  "style.css",
  "oauth4webapi/build/index.js",
  ...MODULES,
  ...PACKAGE.map((file) => `quarterdeck-offline/dist/${file}`),
];

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES.map((file) => `/${file}`))));
});

self.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (url.origin === location.origin) event.respondWith(networkFirst(url.pathname));
});

/** @param {string} path */
async function networkFirst(path) {
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(path);
    if (response.ok) await cache.put(path, response.clone());
    return response;
  } catch {
    return (await cache.match(path)) ?? Response.error();
  }
}
