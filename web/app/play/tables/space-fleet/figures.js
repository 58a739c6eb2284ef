// Units, arcs and ranges as SVG, in the table's own coordinates.

import { svg } from "../../../core/dom.js";
import { BEARINGS, arcPath } from "./geometry.js";

/** @import { Unit, View } from "../space-fleet.js" */
/** @import { Point, Pose } from "./geometry.js" */

/** Outlines within a circle of radius 10, bows to the right. */
const HULLS = {
  capital: "M9.5 0 3 3 0 3-2 5.5-7 5.5-6 2-8 1.5V-1.5L-6-2-7-5.5-2-5.5 0-3 3-3z",
  cruiser: "M9.5 0 2 3-3 3-7 6-5 1.5-7 0-5-1.5-7-6-3-3 2-3z",
  corvette: "M9.5 0-6 5.5-3 0-6-5.5z",
  fighter: "M10 0-8 8-4 0-8-8z",
  bomber: "M8 0 2 9-7 9-3 0-7-9 2-9z",
};

/** @param {Pose} pose */
export const placed = ({ x, y, heading }) => `translate(${x} ${y}) rotate(${heading})`;

/**
 * A unit's base, hull and shields round the origin.
 * @param {Unit} unit
 */
export function figure({ radius, hulls, shields, class: kind }) {
  const isSquadron = shields.length === 0;
  const craft = hulls.map((hull, index) => {
    const around = (360 * index) / hulls.length;
    const spread = `rotate(${around}) translate(${radius / 2}) rotate(${-around}) scale(0.42)`;
    const transform = `${hulls.length > 1 ? spread : ""} scale(${radius / 10})`;
    return (hull > 0 || !isSquadron) && svg("path.hull", { d: HULLS[kind], transform });
  });
  const screens = shields.map(({ region, value, max }) => {
    const half = region === "all" ? 180 : 39;
    const d = arcPath(radius + 130, BEARINGS[region] - half, BEARINGS[region] + half, { rim: true });
    return svg("path.shield", { d, class: value === 0 && "down", "stroke-width": 50 + (130 * value) / max });
  });
  return [svg("circle.base", { r: radius }), screens, craft];
}

/**
 * The bands in which a unit's unfired batteries have dice, round the origin. They overlap, so nearer is brighter.
 * @param {Unit} unit
 * @param {View} view
 */
export function arcs({ batteries, radius }, { table }) {
  const limits = { far: table.far_range, medium: table.medium_range, short: table.short_range };
  const wedges = batteries.flatMap((battery) => {
    const half = battery.arc === "all" ? 180 : 45;
    const bands = /** @type {const} */ (["far", "medium", "short"]).filter(
      (band) => battery[band] && !battery.fired,
    );
    return bands.map((band) =>
      arcPath(radius + limits[band], BEARINGS[battery.arc] - half, BEARINGS[battery.arc] + half),
    );
  });
  return svg(
    "g.arcs",
    [...new Set(wedges)].map((d) => svg("path", { d })),
  );
}

/**
 * Where a unit would stand, and what it could fire at from there.
 * @param {Unit} unit
 * @param {Pose} pose
 * @param {View} view
 * @param {unknown} isFaulty
 */
export function ghost(unit, pose, view, isFaulty) {
  const props = { transform: placed(pose), class: Boolean(isFaulty) && "faulty" };
  return svg("g.ghost.ours", props, arcs(unit, view), figure(unit));
}

/**
 * @param {string} classes
 * @param {Point[]} points
 */
export const track = (classes, points) =>
  svg("polyline", { class: classes, points: points.map(({ x, y }) => `${x},${y}`).join(" ") });
