import { h } from "../../core/dom.js";
import { caption } from "../../core/text.js";
import { starChart } from "./space-fleet/chart.js";
import { editorFor } from "./space-fleet/editors.js";
import { readout, roster } from "./space-fleet/roster.js";
import { expand, prompt, steps, unitKey } from "./space-fleet/steps.js";

/**
 * @typedef {Schema<"SpaceFleetView">} View
 * @typedef {Schema<"SpaceFleetUnit">} Unit
 * @typedef {import("../table/contract.js").Scene<View, Schema<"SpaceFleetAction">, Schema<"SpaceFleetTemplate">>} Scene
 */

/** @type {import("../table/contract.js").Table<View, Schema<"SpaceFleetAction">, Schema<"SpaceFleetTemplate">>} */
export default {
  pitch: "Capital ships and squadrons on an open table, moved by the inch.",
  primer: [
    "Place your fleet along your edge. Each round, write in secret the order in which your units will act.",
    "A unit moves and then fires. Click the chart to add a leg to its course: turning costs movement too.",
    "Each battery fires into its own arc, with more dice at shorter range. Shields take damage before the hull.",
    "Destroy the enemy's fleet, or more points of it than you lose by the last round.",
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
  draw: (scene) => {
    const { view, draft, picked } = scene;
    const picks = view.units.find(({ id }) => picked.includes(unitKey(id)));
    const active = view.units[view.incoming?.target ?? view.active_unit ?? -1];
    /** @type {Unit | undefined} */
    const studied = picks ?? view.units[draft.studied] ?? active;
    /** @param {Unit} unit */
    const study = ({ id }) => {
      draft.studied = draft.studied === id ? undefined : id;
      scene.redraw();
    };
    const editor = editorFor(scene);
    return h(
      "div.space-fleet",
      starChart(scene, { editor, study, armed: view.phase === "fire" && picks ? active : studied }),
      h("div.helm", editor?.panel, studied && readout(scene, studied)),
      h("div.rosters", roster(scene, scene.side, study), roster(scene, 1 - scene.side, study)),
    );
  },
};
