import { getAll } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { button } from "../../ui/controls.js";

/** @typedef {{ frame: Schema<"GameFrame">, log: Schema<"LogEntry">[], place: string }} ReplayPosition */

/**
 * A slider over every move of a finished game, as the user's seat saw it.
 * @param {Schema<"Game">} game
 * @param {import("./cards.js").GameCards} cards
 * @param {(position: ReplayPosition) => unknown} show
 */
export async function replaySlider({ id, seat }, cards, show) {
  const all = await getAll("/games/{id}/replay", { path: { id }, query: { seat: seat ?? undefined } });
  await cards.load(all, seat);
  const frames = all.filter(({ view }) => view);
  const last = frames.length - 1;
  const update = () => {
    const frame = frames[slider.valueAsNumber];
    if (!frame) return;
    const place = `Move ${slider.value} of ${last}`;
    slider.ariaValueText = place;
    show({ frame, place, log: all.slice(0, all.indexOf(frame) + 1).flatMap(({ log }) => log) });
  };
  const slider = h("input.grow", {
    type: "range",
    min: 0,
    max: last,
    value: "0",
    "aria-label": "Replay",
    oninput: update,
  });
  /** @type {(arrow: string, label: string, by: number) => Child} */
  const stepper = (arrow, label, by) => {
    const step = () => {
      slider.valueAsNumber += by;
      update();
    };
    return button(arrow, step, { class: "square", "aria-label": label, title: label, "data-repeats": true });
  };
  update();
  return h("div.row.grow.replay", stepper("‹", "Previous move", -1), slider, stepper("›", "Next move", 1));
}
