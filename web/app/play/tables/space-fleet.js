import { h } from "../../core/dom.js";
import { caption, plural } from "../../core/text.js";
import { button } from "../../ui/controls.js";
import { starChart, zoomButton } from "./space-fleet/chart.js";
import { editorFor } from "./space-fleet/editors.js";
import { news } from "./space-fleet/news.js";
import { fleetLine, readout, roster } from "./space-fleet/roster.js";
import { expand, prompt, steps, unitKey } from "./space-fleet/steps.js";

/**
 * @typedef {Schema<"SpaceFleetView">} View
 * @typedef {Schema<"SpaceFleetUnit">} Unit
 * @typedef {import("../table/contract.js").Scene<View, Schema<"SpaceFleetAction">, Schema<"SpaceFleetTemplate">>} Scene
 */

/** @type {import("../table/contract.js").Table<View, Schema<"SpaceFleetAction">, Schema<"SpaceFleetTemplate">>} */
export default {
  pitch: "Capital ships and squadrons in open space, moved by the inch.",
  goal: ({ rounds }) =>
    `Goal: destroy the enemy's fleet, or more points of it than you lose in ${plural(rounds, "round")}.`,
  primer: [
    [
      "Orders",
      "Place your fleet along your edge. Each round, write in secret the order in which your units will act.",
    ],
    [
      "Moving",
      "A unit moves and then fires. Click the chart to add a leg to its course: turning costs movement too.",
    ],
    [
      "Firing",
      "Each battery fires into its own arc, with more dice at shorter range. Shields take damage before the hull.",
    ],
  ],
  options: () => [
    {
      name: "rounds",
      label: "Last round",
      choices: Array.from({ length: 30 }, (_, index) => [index + 1, String(index + 1)]),
      initial: 12,
    },
    {
      name: "damage_die",
      label: "Damage die",
      choices: [
        ["half_d6", "Half a d6: 0 to 3"],
        ["d3", "A d3: 1 to 3"],
      ],
    },
  ],
  progress: ({ round, rounds, phase }) =>
    round ? `Round ${round} of ${rounds}, ${caption(phase)}` : "Placement",
  prompt,
  steps,
  expand,
  news,
  draw,
};

/** @param {Scene} scene */
function draw(scene) {
  const { view, side, draft, picked, isCompact } = scene;
  const pickedUnit = view.units.find(({ id }) => picked.includes(unitKey(id)));
  const active = view.units[view.incoming?.target ?? view.active_unit ?? -1];
  /** @type {Unit | undefined} */
  const studied = pickedUnit ?? view.units[draft.studied] ?? active;
  /** @param {Unit} unit */
  const study = ({ id }) => {
    draft.studied = draft.studied === id && !isCompact ? undefined : id;
    draft.showsFleets = true;
    scene.redraw();
  };
  const rosters = () => h("div.rosters", roster(scene, side, study), roster(scene, 1 - side, study));
  const toggleFleets = () => {
    draft.showsFleets = !draft.showsFleets;
    scene.redraw();
  };
  const toggle = (/** @type {string} */ label) =>
    button(label, toggleFleets, { class: "small", "data-key": "fleets" });
  if (isCompact && draft.showsFleets)
    return h(
      "div.space-fleet.fleets",
      toggle("Back to the chart"),
      studied && readout(scene, studied),
      rosters(),
    );

  const editor = editorFor(scene);
  const chart = starChart(scene, {
    editor,
    study,
    armed: view.phase === "fire" && pickedUnit ? active : studied,
  });
  if (isCompact) {
    return h(
      "div.space-fleet",
      fleetLine(scene, 1 - side, study, zoomButton(scene)),
      h("div.chart-space", chart),
      fleetLine(scene, side, study, toggle("Fleets")),
      h("div.helm", editor?.panel),
    );
  }
  return h(
    "div.space-fleet",
    h("div.chart-space", chart, zoomButton(scene)),
    h("div.helm", editor?.panel, studied && readout(scene, studied)),
    rosters(),
  );
}
