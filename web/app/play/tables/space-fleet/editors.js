// Forms for the moves that are too many to list, one for each template.

import { fill, h, svg } from "../../../core/dom.js";
import { caption, plural } from "../../../core/text.js";
import { button, field, select } from "../../../ui/controls.js";
import { words } from "../../table/parts.js";
import { tag } from "./chart.js";
import { courseEditor } from "./course.js";
import { commit, editorPanel, numberField, overlap } from "./fields.js";
import { ghost } from "./figures.js";
import { INCH, clamp, headingTo } from "./geometry.js";
import { dieKey, unitKey } from "./steps.js";

/** @import { Scene, Unit } from "../space-fleet.js" */
/** @import { Point, Pose } from "./geometry.js" */

/**
 * A panel beside the chart, with what it draws on the chart and hears from it.
 * @typedef {object} Editor
 * @property {Child} panel
 * @property {SVGElement} [overlay]
 * @property {(point: Point) => void} [onPoint]
 * @property {(point: Point | null) => void} [onHover]
 */

/**
 * @template {string} Type
 * @typedef {Extract<Schema<"SpaceFleetTemplate">, { type: Type }>} Template
 */

/**
 * @param {Scene} scene
 * @returns {Editor | null}
 */
export function editorFor(scene) {
  const { view, templates, picked, draft } = scene;
  const isPicked = (/** @type {number} */ id) => picked[0] === unitKey(id);
  if (view.volley) return { panel: dice(scene, view.volley) };
  const shots = templates.filter((template) => template.type === "fire");
  if (shots.length) return { panel: volleys(scene, shots) };
  // A suggestion that is being picked takes the editor's place.
  if (scene.isCompact && picked.length > 0 && !templates.some((one) => one.type === "come_about"))
    return null;
  const template =
    templates.find((one) => one.type === "place" && one.unit === draft.unit) ??
    templates.find((one) => one.type !== "regenerate" && (one.type !== "come_about" || isPicked(one.unit)));
  if (template?.type === "write_order") return { panel: orders(scene, template) };
  const unit = template && "unit" in template && view.units[template.unit];
  if (!unit) return null;
  if (template.type === "place") return placement(scene, unit, template);
  if (template.type === "move") return courseEditor(scene, unit, template);
  if (template.type === "come_about" && unit.at) return turning(scene, unit, unit.at, template);
  return template.type === "reroute" ? { panel: rerouting(scene, template) } : null;
}

/**
 * @param {Scene} scene
 * @param {Unit} unit
 * @param {Template<"place">} template
 * @returns {Editor}
 */
function placement(scene, unit, { x, y, heading }) {
  const { draft, view } = scene;
  const middle = { x: view.table.size / 2, y: (y.min + y.max) / 2, heading: scene.side === 0 ? 90 : 270 };
  // From the middle outwards, to port and starboard by turns.
  const berths = Array.from({ length: 13 }, (_, index) => ({
    ...middle,
    x: middle.x + Math.ceil(index / 2) * (index % 2 ? -2.5 : 2.5) * INCH,
  }));
  /** @type {Pose} */
  const at = (draft.at ??= berths.find((berth) => !overlap(scene, unit, berth)) ?? middle);
  Object.assign(at, { x: clamp(at.x, x), y: clamp(at.y, y) });
  const overlay = svg("g");
  const fault = h("small.fault-text");
  const place = commit(scene, "Place", () => ({ type: "place", unit: unit.id, at }));
  /** @param {Partial<Pose>} change */
  const refresh = (change) => {
    const problem = overlap(scene, unit, Object.assign(at, change));
    fill(overlay, ghost(unit, at, view, problem));
    fill(fault, problem);
    place.disabled = Boolean(problem);
  };
  /** @type {[string, string][]} */
  const reserve = view.units
    .filter(({ id }) => scene.templates.some((one) => one.type === "place" && one.unit === id))
    .map(({ id, name }) => [String(id), name]);
  /** @param {string} id */
  const choose = (id) => {
    draft.unit = draft.studied = Number(id);
    scene.redraw();
  };
  refresh({});
  return {
    overlay,
    onPoint: (point) => {
      refresh({ x: Math.round(point.x / 100) * 100, y: Math.round(point.y / 100) * 100 });
      scene.redraw();
    },
    panel: editorPanel(
      "Placement",
      h("div.reserve", field("Unit", select(reserve, String(unit.id), choose, { "data-key": "reserve" }))),
      h(
        "div.numbers",
        numberField("X, inches", at.x, { ...x, scale: INCH }, (x) => refresh({ x })),
        numberField("Y, inches", at.y, { ...y, scale: INCH }, (y) => refresh({ y })),
        numberField("Heading", at.heading, heading, (heading) => refresh({ heading })),
      ),
      fault,
      place,
    ),
  };
}

/**
 * @param {Scene} scene
 * @param {Template<"write_order">} template
 */
function orders(scene, template) {
  /** @type {number[]} */
  const units = (scene.draft.units ??= [...template.units]);
  const lines = units.map((id, index) => {
    const name = scene.view.units[id]?.name;
    /** @type {(arrow: string, when: string, to: number) => Child} */
    const shift = (arrow, when, to) => {
      const move = () => {
        units.splice(Math.max(0, to), 0, ...units.splice(index, 1));
        scene.redraw();
      };
      const label = `${name} ${when}`;
      const props = {
        class: "quiet small square",
        "aria-label": label,
        "data-key": label,
        "data-repeats": true,
      };
      return button(arrow, move, props);
    };
    return h(
      "li",
      h("span.grow.truncate", `${index + 1}. ${name}`),
      shift("↑", "earlier", index - 1),
      !scene.isCompact && shift("↓", "later", index + 1),
    );
  });
  const seal = commit(scene, "Seal the order", () => ({ type: "write_order", units }));
  return editorPanel("Order of activation", h("ol.plain.order", lines), seal);
}

/**
 * @param {Scene} scene
 * @param {Unit} unit
 * @param {Pose} from
 * @param {Template<"come_about">} template
 * @returns {Editor}
 */
function turning(scene, unit, from, template) {
  /** @type {Pose} */
  const at = (scene.draft[`turned ${unit.id}`] ??= { ...from });
  const overlay = svg("g");
  /** @param {number} heading */
  const turn = (heading) => fill(overlay, ghost(unit, Object.assign(at, { heading }), scene.view, false));
  turn(at.heading);
  return {
    overlay,
    onPoint: (point) => {
      turn(headingTo(from, point));
      scene.redraw();
    },
    panel: editorPanel(
      "Come about",
      numberField("Heading, or click the chart", at.heading, template.heading, turn),
      commit(scene, "Come about", () => ({ type: "come_about", unit: unit.id, heading: at.heading })),
    ),
  };
}

/**
 * Inputs that must add up to `total`, and a button that works once they do.
 * @param {Scene} scene
 * @param {string} verb
 * @param {number} total
 * @param {{ label: string, max: number, value: number }[]} parts
 * @param {(values: number[]) => Schema<"SpaceFleetAction">} action
 */
function shares(scene, verb, total, parts, action) {
  /** @type {number[]} */
  const values = (scene.draft[`${verb} ${scene.picked[0]}`] ??= parts.map(({ value }) => value));
  const done = commit(scene, verb, () => action(values));
  const tally = h("small", { role: "status" });
  const refresh = () => {
    const sum = values.reduce((one, other) => one + other, 0);
    fill(tally, `${sum} of ${total} shared out`);
    done.disabled = sum !== total;
  };
  const inputs = parts.map(({ label, max }, index) =>
    numberField(label, values[index] ?? 0, { min: 0, max }, (value) => {
      values[index] = value;
      refresh();
    }),
  );
  refresh();
  return [h("div.numbers", inputs), h("div.row.spread", tally, done)];
}

/**
 * @param {Scene} scene
 * @param {Template<"reroute">} template
 */
function rerouting(scene, { damage, max }) {
  const regions = /** @type {const} */ (["front", "port", "rear", "starboard"]);
  const parts = regions.map((region) => ({
    label: caption(region),
    max: max[region] ?? 0,
    value: region === scene.view.incoming?.region ? damage : 0,
  }));
  const form = shares(scene, "Take the damage", damage, parts, ([front, port, rear, starboard]) => ({
    type: "reroute",
    damage: { front, port, rear, starboard },
  }));
  return editorPanel("Reroute", form);
}

/**
 * What bears on whom. Once a squadron is the target, its dice can be split at will.
 * @param {Scene} scene
 * @param {Template<"fire">[]} shots
 */
function volleys(scene, shots) {
  const aimed = shots.filter(({ target }) => scene.picked[0] === unitKey(target));
  if (scene.isCompact && !aimed.length) return targets(scene, shots);
  const lines = (aimed.length ? aimed : shots).map(
    ({ battery, target, band, dice, misses_up_to, regions }) => {
      const { name = "", hulls = [] } = scene.view.units[target] ?? {};
      const parts = hulls.map((hull, index) => ({
        label: `Craft ${index + 1}`,
        max: hull && dice,
        value: index === hulls.findIndex(Boolean) ? dice : 0,
      }));
      const odds = `${plural(dice, "die", "dice")} at ${band} range, hitting on ${misses_up_to + 1}+`;
      return [
        h(
          "p.solution",
          h("b", `Battery ${battery + 1}${scene.isCompact ? "" : ` on ${name}`} `),
          h("small", odds),
        ),
        aimed.length > 0 &&
          regions.length === 0 &&
          shares(scene, `Fire battery ${battery + 1}`, dice, parts, (split) => ({
            type: "fire",
            battery,
            target,
            split,
          })),
      ];
    },
  );
  return editorPanel("Firing solutions", lines);
}

/**
 * The targets by their numbers on the chart, each with all the dice that bear on it.
 * @param {Scene} scene
 * @param {Template<"fire">[]} shots
 */
function targets(scene, shots) {
  const lines = [...Map.groupBy(shots, ({ target }) => scene.view.units[target])].map(([unit, volleys]) => {
    const dice = volleys.reduce((sum, volley) => sum + volley.dice, 0);
    return unit && h("span", h("b", `${tag(scene, unit)} `), `${unit.name}: ${plural(dice, "die", "dice")}`);
  });
  return editorPanel("Firing solutions", h("p.row.targets", lines));
}

/**
 * @param {Scene} scene
 * @param {Schema<"SpaceFleetVolley">} volley
 */
function dice(scene, { roll, dice, misses_up_to }) {
  const faces = dice.map(({ face }, index) => {
    const isMiss = roll === "hit" && face <= misses_up_to;
    const label = `${face}${isMiss ? ", a miss" : ""}`;
    return scene.spot({ key: dieKey(index), label, class: words("die", isMiss && "miss") }, face);
  });
  return editorPanel(roll === "hit" ? `To hit: ${misses_up_to + 1}+` : "Damage roll", h("div.row", faces));
}
