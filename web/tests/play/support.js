import { call } from "../support/harness.js";

export const createGame = (user, body) => call("POST", "/games", { user, body });

export const gameOn = (page, user) => call("GET", new URL(page.url()).pathname, { user });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/**
 * Plays by pressing what the table lights up, until the game ends, the prompt matches `until` or `presses` are made.
 * Of `tastes`, the first pattern that a button's label matches wins; buttons that match none are left alone. The loop runs within the
 * page, since a game takes hundreds of presses.
 * @returns {Promise<string[]>} The labels pressed.
 */
export function playOn(page, tastes, { until = /The game is over/, presses, seed = 0 } = {}) {
  return page.evaluate(
    async ([tastes, until, presses, seed]) => {
      const labelOf = (button) => button.ariaLabel ?? button.textContent;
      const pressed = [];
      for (let idleSince = Date.now(); pressed.length < 3000;) {
        if (pressed.length === presses) return pressed;
        const stage = document.querySelector(".stage:not([aria-busy])");
        const question = stage?.querySelector(".question").textContent ?? "";
        if (until.test(question) || question === "The game is over.") return pressed;
        const lit = [...(stage?.querySelectorAll(":is(.offered, .move-form .primary):enabled") ?? [])];
        const liked = tastes.map((taste) => lit.filter((button) => taste.test(labelOf(button))));
        const best = stage?.matches(".waits") && liked.find((buttons) => buttons.length);
        if (best) {
          const button = best[((seed + pressed.length) * 7) % best.length];
          pressed.push(labelOf(button));
          button.click();
          idleSince = Date.now();
        } else if (Date.now() - idleSince > 30_000)
          throw new Error(`Stuck at "${question}": ${lit.map(labelOf)}`);
        await new Promise((resolve) => setTimeout(resolve, best ? 0 : 20));
      }
      throw new Error(`The game did not end: ${pressed.slice(-20)}`);
    },
    [tastes, until, presses, seed],
  );
}

export const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

export const prompted = (page, text) => page.locator(".question", { hasText: text }).waitFor();

/** Makes a move through the API. `choose` is given the listed actions, and by default takes the last. */
export async function move(user, id, choose = (actions) => actions.at(-1)) {
  const { version, seat, items } = await call("GET", `/games/${id}/actions`, { user });
  return call("POST", `/games/${id}/actions`, { user, body: { version, seat, action: choose(items) } });
}

/** A started game of Air, Land & Sea between two users, with the one who is to move as `first`. */
export async function startWar(host, guest, terms) {
  const seats = [{}, { invite: guest.username }];
  const { id } = await createGame(host, { system: "air-land-sea", seats, ...terms });
  const { to_act } = await call("POST", `/games/${id}/join`, { user: guest, body: {} });
  const [first, second] = to_act[0] === 0 ? [host, guest] : [guest, host];
  return { id, first, second };
}

/** A move of Air, Land & Sea that ends the turn at once. */
export const playFaceDown = (user, id) =>
  move(user, id, (actions) => actions.find(({ type }) => type === "improvise"));

export async function resign(user, id) {
  const { version } = await call("GET", `/games/${id}`, { user });
  await call("POST", `/games/${id}/actions`, { user, body: { version, action: { type: "resign" } } });
}

/** Saves the user's own copy of a starter deck, with `changes` to its fields. */
export async function copyOfStarter(user, starter, changes) {
  const { format, cards } = await call("GET", `/decks/${starter}`);
  return call("POST", "/decks", { user, body: { name: "My fleet", format, cards, ...changes } });
}

/** The server gets the next request to an address, and the page never gets its answer. */
export const loseAnswer = (page, url) =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });
