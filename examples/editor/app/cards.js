// The system's cards and formats, downloaded once and kept up to date.

import { load } from "quarterdeck-offline";
import { API, config } from "./config.js";

const BULK = `${API}/systems/${config.system}/bulk`;
// A large system would not fit in localStorage.
const cache = await caches.open("cards");

if (!(await cache.match(BULK))) await cache.add(BULK);
const stored = /** @type {Response} */ (await cache.match(BULK));

export let catalogue = await load(await stored.text());

export async function refreshCards() {
  const newest = await catalogue.refresh((path) => fetch(API + path));
  if (newest === catalogue) return;
  catalogue = newest;
  await cache.put(BULK, new Response(newest.save()));
}
