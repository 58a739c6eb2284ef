// The page: the list of decks, the account, and when to sync.

import { finishSignIn, isSignedIn, signIn, signOut } from "./account.js";
import { catalogue, refreshCards } from "./cards.js";
import * as decks from "./decks.js";
import { byId, fill, h } from "./dom.js";
import { startEditor } from "./editor.js";
import { sync } from "./sync.js";

/** How long typing may pause before its edits are sent. */
const PAUSE_MS = 500;
const POLL_MS = 30_000;

let openKey = sessionStorage.getItem("open") ?? "";
let isReachable = true;
let timer = 0;

const drawEditor = startEditor(
  () => decks.read().decks[openKey].content,
  (changes) => {
    decks.edit(openKey, changes);
    edited();
  },
);

/** @param {string} key */
function open(key) {
  openKey = key;
  sessionStorage.setItem("open", key);
  fill("problems", []);
  draw();
}

function edited() {
  // After the event, so that a click or a Tab that ended the edit finds its control still there.
  setTimeout(draw);
  syncIn(PAUSE_MS);
}

function status() {
  const unsent = Object.values(decks.read().decks).filter(decks.isUnsent);
  const refused = unsent.find(({ refusal }) => refusal);
  if (!isReachable) return unsent.length ? "Offline. Your edits are kept on this device." : "Offline.";
  if (!isSignedIn()) return "Your decks are on this device only.";
  if (refused) return `${refused.content.name} was not saved: ${refused.refusal}`;
  return unsent.length || !decks.read().cursor ? "Syncing…" : "Everything is synced.";
}

function draw() {
  const listed = Object.entries(decks.read().decks).filter(([, deck]) => !deck.isDeleted);
  const links = listed.map(([key, { content }]) => {
    const button = h(
      "button",
      { ariaCurrent: String(key === openKey), onclick: () => open(key) },
      content.name,
    );
    return h("li", { id: key }, button);
  });
  fill("decks", links);
  const isOpen = listed.some(([key]) => key === openKey);
  byId("deck").hidden = !isOpen;
  byId("finder").hidden = !isOpen;
  if (isOpen) drawEditor();
  byId("status").textContent = status();
  byId("account").textContent = isSignedIn() ? "Sign out" : "Sign in";
  byId("account").hidden = !isReachable;
}

/** @param {() => Promise<void>} work */
async function online(work) {
  try {
    await work();
    isReachable = true;
  } catch (error) {
    console.warn(error);
    isReachable = false;
  }
  draw();
}

/** @param {number} delay */
function syncIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    syncIn(POLL_MS);
    online(async () => {
      await refreshCards();
      if (isSignedIn()) await sync();
    });
  }, delay);
}

byId("new").onclick = () => {
  open(decks.create(catalogue.formats[0].id));
  edited();
};
byId("delete").onclick = () => {
  if (!confirm("Delete this deck?")) return;
  decks.remove(openKey);
  edited();
};
byId("account").onclick = () => online(isSignedIn() ? () => signOut().then(decks.forgetSent) : signIn);
addEventListener("online", () => syncIn(0));
addEventListener("focus", () => syncIn(0));
addEventListener("storage", draw);

await online(finishSignIn);
syncIn(0);
await navigator.serviceWorker.register("/service-worker.js");
