// Plots a move, leg by leg.

import { fill, h, svg } from "../../../core/dom.js";
import { button, iconButton } from "../../../ui/controls.js";
import { fact, gauge } from "../../table/parts.js";
import { commit, editorPanel, numberInput, overlap } from "./fields.js";
import { ghost, placed, track } from "./figures.js";
import { INCH, arcPath, clamp, courseCost, inches, legTowards, waypoints } from "./geometry.js";

/** @import { Scene, Unit } from "../space-fleet.js" */
/** @import { Leg, Point } from "./geometry.js" */

/**
 * @param {Scene} scene
 * @param {Unit} unit
 * @param {Extract<Schema<"SpaceFleetTemplate">, { type: "move" }>} template
 * @returns {import("./editors.js").Editor}
 */
export function courseEditor(scene, unit, { from, allowance, turn_costs, max_legs, x, y }) {
  /** @type {Leg[]} */
  const legs = (scene.draft.legs ??= []);
  const overlay = svg("g");
  const total = h("div.stack.tight");
  const move = commit(scene, "Move", () => ({ type: "move", legs }));
  const end = () => waypoints(from, legs).at(-1) ?? from;
  const left = () => allowance - courseCost(legs, turn_costs);
  /** @param {Point} point */
  const nextLeg = (point) => {
    const onTable = { x: clamp(point.x, x), y: clamp(point.y, y) };
    return legs.length < max_legs ? legTowards(end(), onTable, left(), turn_costs) : null;
  };
  /** @param {Leg[]} course */
  const faultOf = (course) => {
    const points = waypoints(from, course);
    const cost = courseCost(course, turn_costs);
    if (cost > allowance) return `That is ${inches(cost - allowance)} too far.`;
    if (points.some((at) => clamp(at.x, x) !== at.x || clamp(at.y, y) !== at.y))
      return "It would leave the table.";
    return overlap(scene, unit, points.at(-1) ?? from);
  };
  /** @param {Leg | null} [tried] The leg that a click would add. */
  const refresh = (tried) => {
    const course = tried ? [...legs, tried] : legs;
    const points = waypoints(from, course);
    const cost = courseCost(course, turn_costs);
    const fault = faultOf(course);
    const reach = turn_costs
      .filter((turn) => turn.cost < left())
      .map((turn) => svg("path", { d: arcPath(left() - turn.cost, -turn.up_to, turn.up_to) }));
    fill(
      overlay,
      ghost(unit, points.at(-1) ?? from, scene.view, fault),
      svg("g.reach", { transform: placed(end()) }, reach),
      track("course", [from, ...points]),
    );
    fill(
      total,
      h("div.row", fact("Cost", `${inches(cost)} of ${inches(allowance)}`), gauge("Cost", cost, allowance)),
      h(
        "small",
        { class: fault && "fault-text" },
        fault ?? `Click the chart to add a leg.${legs.length ? " Positive turns are to port." : ""}`,
      ),
    );
    move.disabled = !legs.length || Boolean(faultOf(legs));
  };
  /** @param {Leg | null} leg */
  const add = (leg) => {
    if (leg) legs.push(leg);
    scene.redraw();
  };
  const rows = legs.map((leg, index) => {
    /** @type {(part: keyof Leg, span: Parameters<typeof numberInput>[2]) => Child} */
    const input = (part, span) =>
      numberInput(`Leg ${index + 1} ${part}`, leg[part], span, (value) => {
        leg[part] = value;
        refresh();
      });
    const remove = () => {
      legs.splice(index, 1);
      scene.redraw();
    };
    return [
      input("turn", { min: -180, max: 180 }),
      input("distance", { min: 0, max: allowance, scale: INCH }),
      iconButton("close", `Remove leg ${index + 1}`, remove, { class: "quiet small square" }),
    ];
  });
  const addLeg = button("Add a leg", () => add({ turn: 0, distance: Math.max(0, left()) }), {
    disabled: legs.length >= max_legs,
    "data-key": "add leg",
  });
  refresh();
  return {
    overlay,
    onPoint: (point) => add(nextLeg(point)),
    onHover: (point) => refresh(point && nextLeg(point)),
    panel: editorPanel(
      "Course",
      rows.length > 0 &&
        h("div.legs", h("small", "Turn, degrees"), h("small", "Run, inches"), h("span"), rows),
      h("div.course-total", total, h("div.row", addLeg, move)),
    ),
  };
}
