// The table from above, with the viewer's edge at the bottom.

import { h, svg } from "../../../core/dom.js";
import { button } from "../../../ui/controls.js";
import { allegiance, words } from "../../table/parts.js";
import { arcs, figure, placed, track } from "./figures.js";
import { INCH, clamp, waypoints } from "./geometry.js";
import { unitKey } from "./steps.js";

/** @import { Scene, Unit } from "../space-fleet.js" */
/** @import { Editor } from "./editors.js" */
/** @import { Point } from "./geometry.js" */

const GRID = 6 * INCH;
/** How much of the table is shown round a unit, when zoomed in on it, and round any other that must be seen. */
const ZOOM_RADIUS = 7 * INCH;
const MARGIN = 2.5 * INCH;

/**
 * The pointer's way to the units. The rosters are the keyboard's and the screen reader's.
 * @param {Scene} scene
 * @param {{ editor: Editor | null, armed?: Unit, study: (unit: Unit) => void }} parts `armed` shows its arcs.
 */
export function starChart(scene, { editor, armed, study }) {
  const { view, side } = scene;
  const { size, deployment } = view.table;
  /** @param {Point} point */
  const project = ({ x, y }) => (side === 0 ? { x, y: size - y } : { x: size - x, y });
  const units = view.units.flatMap((unit) => (unit.at ? [{ unit, at: unit.at }] : []));
  const { left, top, span } = viewport(scene, project, armed);
  const lines = Array.from({ length: size / GRID - 1 }, (_, index) => (index + 1) * GRID);

  const world = svg(
    "g",
    { transform: side === 0 ? `matrix(1 0 0 -1 0 ${size})` : `matrix(-1 0 0 1 ${size} 0)` },
    svg("path.graticule", { d: lines.map((at) => `M${at} 0V${size}M0 ${at}H${size}`).join("") }),
    view.phase === "placement" &&
      [0, size - deployment].map((y, seat) =>
        svg("rect.strip", { class: allegiance(scene, seat), y, width: size, height: deployment }),
      ),
    wakes(scene),
    armed?.at &&
      !(editor?.overlay && armed.id === view.active_unit) &&
      svg("g", { class: allegiance(scene, armed.seat), transform: placed(armed.at) }, arcs(armed, view)),
    units.map(({ unit, at }) => {
      const key = unitKey(unit.id);
      const isMarked = unit.id === view.active_unit || scene.picked.includes(key);
      const classes = words(
        allegiance(scene, unit.seat),
        scene.isOffered(key) && "lit",
        isMarked && "marked",
      );
      /** @param {Event} event */
      const onclick = (event) => {
        // While a course is plotted, a click on a unit is a click on the place where it stands.
        if (editor?.onPoint && !scene.isOffered(key)) return;
        event.stopPropagation();
        if (!scene.pick(key)) study(unit);
      };
      return svg(
        "g.unit",
        { class: classes, transform: placed(at), onclick },
        svg("title", unit.name),
        svg("circle.halo", { r: unit.radius + 400 }),
        figure(unit),
      );
    }),
    svg("g.plan", editor?.overlay),
  );
  /** @param {MouseEvent} event */
  const pointOf = ({ clientX, clientY }) =>
    new DOMPoint(clientX, clientY).matrixTransform(world.getScreenCTM()?.inverse());
  // Tags are HTML, so that their size does not shrink with the chart.
  const tags = units.map(({ unit, at }) => {
    const { x, y } = project(at);
    const isAbove = y > top + span - 3 * INCH;
    const edge = isAbove ? y - unit.radius : y + unit.radius;
    const style = { left: `${(100 * (x - left)) / span}%`, top: `${(100 * (edge - top)) / span}%` };
    return h(
      "b",
      { class: words(allegiance(scene, unit.seat), isAbove && "above"), style },
      tag(scene, unit),
    );
  });
  return h(
    "div.star-chart",
    svg(
      "svg",
      {
        viewBox: [left, top, span, span].join(" "),
        role: "img",
        "aria-label": "Chart of the battle",
        class: editor?.onPoint && "plots",
        onclick: (event) => editor?.onPoint?.(pointOf(event)),
        onpointermove: (event) => editor?.onHover?.(event.pointerType === "mouse" ? pointOf(event) : null),
        onpointerleave: () => editor?.onHover?.(null),
      },
      world,
    ),
    h("div.tags", { "aria-hidden": true }, tags),
  );
}

/**
 * The square of the table that is shown. Zooming in never hides a unit that can be picked, and a narrow screen leaves
 * out only empty space.
 * @param {Scene} scene
 * @param {(point: Point) => Point} project
 * @param {Unit | undefined} focus
 */
function viewport({ view, side, memory, templates, isCompact, isOffered }, project, focus) {
  const { size } = view.table;
  if (!memory.isZoomed && (!isCompact || view.phase === "placement")) return { left: 0, top: 0, span: size };
  const move = templates.find((template) => template.type === "move");
  const shown = view.units.filter(({ id }) => !memory.isZoomed || isOffered(unitKey(id)));
  const circles = shown.flatMap(({ at }) => (at ? { ...project(at), radius: MARGIN } : []));
  if (move) circles.push({ ...project(move.from), radius: move.allowance + INCH });
  if (memory.isZoomed || !circles.length) {
    const own = view.units.find(({ seat, at }) => seat === side && at);
    const centre = focus?.at ?? own?.at ?? { x: size / 2, y: side === 0 ? 0 : size };
    circles.push({ ...project(centre), radius: ZOOM_RADIUS });
  }
  /** @param {"x" | "y"} axis */
  const extent = (axis) => {
    const low = Math.max(0, Math.min(...circles.map((circle) => circle[axis] - circle.radius)));
    const high = Math.min(size, Math.max(...circles.map((circle) => circle[axis] + circle.radius)));
    return { middle: (low + high) / 2, length: high - low };
  };
  const across = extent("x");
  const down = extent("y");
  const span = Math.max(across.length, down.length, 2 * ZOOM_RADIUS);
  const corner = (/** @type {number} */ middle) => clamp(middle - span / 2, { min: 0, max: size - span });
  return { left: corner(across.middle), top: corner(down.middle), span };
}

/** @param {Scene} scene */
export function zoomButton({ memory, redraw }) {
  const zoom = () => {
    memory.isZoomed = !memory.isZoomed;
    redraw();
  };
  return button(memory.isZoomed ? "Zoom out" : "Zoom in", zoom, { class: "small", "data-key": "zoom" });
}

/**
 * A unit's number within its fleet, by which the chart and the rosters are read together.
 * @param {Scene} scene
 * @param {Unit} unit
 */
export const tag = ({ view }, unit) => view.units.filter(({ seat }) => seat === unit.seat).indexOf(unit) + 1;

/**
 * The latest move of each unit.
 * @param {Scene} scene
 */
function wakes(scene) {
  const events = /** @type {Schema<"SpaceFleetEvent">[]} */ (scene.events.map(({ event }) => event));
  return scene.view.units.map(({ id, seat, at }) => {
    const move = events.findLast((event) => event.type === "moved" && event.unit === id);
    if (!at || move?.type !== "moved") return null;
    const legs = move.legs.map(({ turn = 0, distance = 0 }) => ({ turn, distance }));
    return track(`wake ${allegiance(scene, seat)}`, [move.from, ...waypoints(move.from, legs)]);
  });
}
