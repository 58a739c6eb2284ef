import { call } from "../support/harness.js";

export const createGame = (user, body) => call("POST", "/games", { user, body });

export const gameOn = (page, user) => call("GET", new URL(page.url()).pathname, { user });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/**
 * Plays by pressing what the table lights up, until the game ends or the prompt matches `until`. Of `tastes`, the
 * first pattern that a button's label matches wins; buttons that match none are left alone. The loop runs within the
 * page, since a game takes hundreds of presses.
 * @returns {Promise<string[]>} The labels pressed.
 */
export function playOn(page, tastes, { until = /The game is over/ } = {}) {
  return page.evaluate(
    async ([tastes, until]) => {
      const labelOf = (button) => button.ariaLabel ?? button.textContent;
      const pressed = [];
      for (let idleSince = Date.now(); pressed.length < 3000;) {
        const stage = document.querySelector(".stage:not([aria-busy])");
        const question = stage?.querySelector(".question").textContent ?? "";
        if (until.test(question) || question === "The game is over.") return pressed;
        const lit = [...(stage?.querySelectorAll(":is(.offered, .move-form .primary):enabled") ?? [])];
        const liked = tastes.map((taste) => lit.filter((button) => taste.test(labelOf(button))));
        const best = stage?.matches(".waits") && liked.find((buttons) => buttons.length);
        if (best) {
          const button = best[(pressed.length * 7) % best.length];
          pressed.push(labelOf(button));
          button.click();
          idleSince = Date.now();
        } else if (Date.now() - idleSince > 30_000)
          throw new Error(`Stuck at "${question}": ${lit.map(labelOf)}`);
        await new Promise((resolve) => setTimeout(resolve, best ? 0 : 20));
      }
      throw new Error(`The game did not end: ${pressed.slice(-20)}`);
    },
    [tastes, until],
  );
}

export const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
