// An invented game without a rulebook, and ways to handle its cards on the page.

import { call } from "../support/harness.js";

export const SHEET = `Name,Type,Cost,Might,Text,Back name,Back text
Lamplighter,Ally,1,1,When it arrives: draw a card.,,
Moth Swarm,Ally,2,2,Flies over walls.,,
Night Watch,Ally,3,3,Blocks any number of moths.,,
Glass Golem,Ally,5,6,Shatters when it is wounded.,,
Spark,Trick,1,,Wound an ally twice.,,
Brass Lantern,Gear,2,,Attach to an ally. It has +2 might.,,
Sleeping Warden,Ally,4,2,Turn it over at dusk.,Waking Warden,It cannot be blocked.
Wisp,Token,,1,,,
`;
const SLUGS = ["lamplighter", "moth-swarm", "night-watch", "glass-golem", "spark", "brass-lantern"];

/** Publishes the game, and starts it with one of the users in each seat. The decks are not shuffled. */
export async function startLanterns(users, { copies = 2, table } = {}) {
  const [host] = users;
  const system = `lanterns-${host.username}`;
  const body = {
    name: "Lanterns",
    visibility: "public",
    zones: ["deck", "warden"],
    types: { ally: ["deck", "warden"], trick: "deck", gear: "deck", token: "deck" },
    attributes: { cost: "integer", might: "integer" },
    table: {
      piles: [
        { name: "deck", shuffled: false },
        { name: "warden", face_up: true },
      ],
      counters: [{ name: "Light", start: 20 }],
      phases: ["Dawn", "Day", "Dusk"],
      ...table,
    },
  };
  await call("PUT", `/systems/${system}`, { user: host, body });
  await call("PUT", `/systems/${system}/sets/core`, { user: host, body: SHEET });
  await call("PUT", `/formats/${system}`, {
    user: host,
    body: { system, name: "Open", visibility: "public" },
  });
  const cards = [
    ...SLUGS.map((slug) => ({ card: `${system}.${slug}`, count: copies })),
    { card: `${system}.sleeping-warden`, count: 1, zone: "warden" },
  ];
  const deckOf = async (user) =>
    (await call("POST", "/decks", { user, body: { name: "Glow", format: system, cards } })).id;
  const own = await deckOf(host);
  const seats = users.map((user) => (user === host ? { deck: own } : { open: true }));
  const { id } = await call("POST", "/games", {
    user: host,
    body: { system, seats, visibility: "unlisted" },
  });
  for (const user of users.filter((user) => user !== host))
    await call("POST", `/games/${id}/join`, { user, body: { deck: await deckOf(user) } });
  return `/games/${id}`;
}

export const hand = (page) => page.getByRole("group", { name: "Your hand" });
export const surface = (page, user) => page.getByRole("group", { name: `${user.username}: table` });
export const card = (within, name) => within.getByRole("button", { name }).and(within.locator(".card"));
export const pile = (page, name) => page.getByRole("button", { name }).and(page.locator(".stack-of-cards"));
export const logged = (page, text) =>
  page.locator(".game-log li", { hasText: text }).first().waitFor({ state: "attached" });
export const choose = (page, name) => page.getByRole("menuitem", { name, exact: true }).click();

/** A point of an element, as shares of its width and height. */
export async function pointOf(locator, x = 0.5, y = 0.5) {
  await locator.waitFor();
  const box = await locator.boundingBox();
  return { x: box.x + x * box.width, y: box.y + y * box.height };
}

export async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 3 });
  await page.mouse.up();
}

/** Playwright can only tap, so longer touches go through the DevTools protocol. */
export async function finger(page) {
  const devtools = await page.context().newCDPSession(page);
  const send = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  return {
    async drag(from, to) {
      await send("touchStart", from);
      await send("touchMove", { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 });
      await send("touchMove", to);
      await send("touchEnd");
    },
    async holdUntil(point, shown) {
      await send("touchStart", point);
      await shown.waitFor();
      await send("touchEnd");
    },
  };
}
