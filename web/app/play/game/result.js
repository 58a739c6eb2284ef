import { h } from "../../core/dom.js";
import { button } from "../../ui/controls.js";
import { ending, outcome } from "../seats.js";
import { rematchButton } from "./rematch.js";
import { replaySlider } from "./replay.js";

/**
 * @typedef {object} Setting
 * @property {import("./cards.js").GameCards} cards
 * @property {boolean} isCooperative
 * @property {(position: import("./replay.js").ReplayPosition) => unknown} onReplay
 */

/**
 * How a game ended, with its replay and a rematch. Null while it runs.
 * @param {Schema<"Game">} game
 * @param {Setting} setting
 * @param {AbortSignal} signal
 */
export function resultPanel(game, { cards, isCooperative, onReplay }, signal) {
  if (!game.result) return null;
  const { title, tone } = outcome(game, isCooperative);
  const replay = button("Replay", async () => {
    const slider = await replaySlider(game, cards, onReplay);
    replay.replaceWith(slider);
    slider.querySelector("input")?.focus();
  });
  return h(
    "section.result.row",
    { class: tone, "aria-label": "Result" },
    h("div", { role: "status" }, h("h2", title), h("small", `${ending(game.result.reason)}.`)),
    game.view && replay,
    game.view && game.seat !== null && rematchButton(game, signal),
    h("a.button", { href: "/play" }, "Lobby"),
  );
}
